import { randomUUID } from 'node:crypto';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, type BaseMessage, ToolMessage } from '@langchain/core/messages';
import type { ChatResult } from '@langchain/core/outputs';
import type { Script } from './script.ts';

class ScriptedModel extends BaseChatModel {
  constructor(private readonly script: Script) {
    super({});
  }

  _llmType(): string {
    return 'scripted';
  }

  override bindTools(): this {
    return this;
  }

  async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const results = messages.filter(ToolMessage.isInstance).map(({ name = '', text }) => ({ tool: name, text }));
    const prompt = JSON.stringify(
      messages.map(({ type, content, ...rest }) => [type, content, 'tool_calls' in rest && rest.tool_calls]),
    );
    const { text = '', tool, args = {} } = this.script({ prompt, results });
    const calls = tool ? [{ id: `${tool}-${messages.length}`, name: tool, args }] : [];
    return { generations: [{ text, message: new AIMessage({ id: randomUUID(), content: text, tool_calls: calls }) }] };
  }
}

export function scriptedModel(script: Script): BaseChatModel {
  return new ScriptedModel(script);
}
