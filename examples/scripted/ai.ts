import type { LanguageModel } from 'ai';
import { convertArrayToReadableStream, MockLanguageModelV3 } from 'ai/test';
import type { Script } from './script.ts';

type Request = Parameters<MockLanguageModelV3['doGenerate']>[0];
type Answer = Awaited<ReturnType<MockLanguageModelV3['doGenerate']>>;

const usage: Answer['usage'] = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

export function scriptedModel(script: Script): LanguageModel {
  function answer({ prompt }: Request): Answer {
    const results = prompt
      .flatMap(({ role, content }) => (role === 'tool' ? content : []))
      .filter((part) => part.type === 'tool-result')
      .map(({ toolName, output }) => ({ tool: toolName, text: 'value' in output ? String(output.value) : '' }));
    const { text = '', tool, args = {} } = script({ prompt: JSON.stringify(prompt), results });
    const content: Answer['content'] = tool
      ? [{ type: 'tool-call', toolCallId: `${tool}-${prompt.length}`, toolName: tool, input: JSON.stringify(args) }]
      : [{ type: 'text', text }];
    return { content, finishReason: { unified: tool ? 'tool-calls' : 'stop', raw: undefined }, usage, warnings: [] };
  }

  return new MockLanguageModelV3({
    doGenerate: async (request) => answer(request),
    async doStream(request) {
      const { content, finishReason } = answer(request);
      const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      return {
        stream: convertArrayToReadableStream([
          { type: 'text-start', id: 'text' },
          { type: 'text-delta', id: 'text', delta: text },
          { type: 'text-end', id: 'text' },
          ...content.filter((part) => part.type === 'tool-call'),
          { type: 'finish', finishReason, usage },
        ]),
      };
    },
  });
}
