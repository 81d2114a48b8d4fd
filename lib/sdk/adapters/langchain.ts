import { ToolMessage } from '@langchain/core/messages';
import { isGraphBubbleUp } from '@langchain/langgraph';
import { type AgentMiddleware, createMiddleware, ToolInvocationError } from 'langchain';
import type { Task } from '../task.ts';
import { guardMessages } from './langchain/messages.ts';
import { guardToolCall } from './langchain/tools.ts';
import { type AdapterOptions, admitUnguarded } from './tool-call/options.ts';

export { guardMessages } from './langchain/messages.ts';
export { guardTools, sendMessage } from './langchain/tools.ts';
export type { AdapterOptions, Delegate } from './tool-call/options.ts';

export type MiddlewareOptions = AdapterOptions & {
  /**
   * By default a tool's exception goes to the model, as it does in an agent with no `wrapToolCall` middleware.
   * False passes it on, for middleware that retries or reports it.
   */
  handleToolErrors?: boolean;
};

/** Guards a `createAgent` agent. List it last, so that it judges calls and messages as other middleware leaves them. */
export function hearsayMiddleware(task: Task, options: MiddlewareOptions = {}): AgentMiddleware {
  return createMiddleware({
    name: 'hearsay',
    async wrapModelCall(request, handler) {
      for (const tool of request.tools)
        if (!('invoke' in tool)) admitUnguarded(task, options, String(tool.name ?? tool.type ?? Object.keys(tool)[0]));
      return handler({ ...request, messages: await guardMessages(task, request.messages, options) });
    },
    async wrapToolCall(request, handler) {
      const { toolCall, tool, runtime } = request;
      try {
        return await guardToolCall(task, options, tool, toolCall, async (args) =>
          handler({ ...request, toolCall: { ...toolCall, args } }),
        );
      } catch (error) {
        const isLangChains = isGraphBubbleUp(error as Error) || ToolInvocationError.isInstance(error);
        if (isLangChains || runtime.signal?.aborted || options.handleToolErrors === false) throw error;
        return new ToolMessage({
          content: `${error}\n Please fix your mistakes.`,
          tool_call_id: toolCall.id ?? '',
          name: toolCall.name,
          status: 'error',
        });
      }
    },
  });
}
