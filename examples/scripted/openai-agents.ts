import { type Model, type ModelRequest, type protocol, Usage } from '@openai/agents';
import type { Script } from './script.ts';

export function scriptedModel(script: Script): Model {
  function answer({ input, systemInstructions }: ModelRequest): protocol.OutputModelItem[] {
    const items = typeof input === 'string' ? [] : input;
    const results = items
      .filter((item) => item.type === 'function_call_result')
      .map(({ name, output }) => ({ tool: name, text: (output as { text: string }).text }));
    const { text, tool, args = {} } = script({ prompt: JSON.stringify([systemInstructions, input]), results });
    const output: protocol.OutputModelItem[] = [];
    if (text)
      output.push({
        type: 'message',
        role: 'assistant',
        status: 'completed',
        content: [{ type: 'output_text', text }],
      });
    if (tool)
      output.push({
        type: 'function_call',
        callId: `${tool}-${items.length}`,
        name: tool,
        arguments: JSON.stringify(args),
      });
    return output;
  }

  return {
    getResponse: async (request) => ({ usage: new Usage(), output: answer(request) }),
    async *getStreamedResponse(request) {
      const usage = { inputTokens: 0, outputTokens: 0, totalTokens: 0 };
      yield { type: 'response_done', response: { id: 'scripted', usage, output: answer(request) } };
    },
  };
}
