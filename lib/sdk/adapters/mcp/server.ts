import type { McpServer, RegisteredTool, ServerContext } from '@modelcontextprotocol/server';
import type { JsonObject } from '../../../protocol/fields.ts';
import { Refusal } from '../../outcome.ts';
import type { Task } from '../../task.ts';
import { refusalResult } from './refusal.ts';
import { callRound } from './rounds.ts';

export type ServerOptions = {
  /**
   * The agent that makes the calls, or a function that finds it from the server's own authentication. `task.agent`
   * by default. Never take it from the client's name or a call's `_meta`, which the client writes.
   */
  by?: string | ((context: ServerContext) => string);
};

/** `McpServer` tells a tool's output schema only to the code that registers it. */
function watchRegistrations(server: McpServer): Map<string, RegisteredTool> {
  const tools = new Map<string, RegisteredTool>();
  server.registerTool = new Proxy(server.registerTool, {
    apply(register, self, args) {
      const tool: RegisteredTool = Reflect.apply(register, self, args);
      tools.set(args[0], tool);
      return tool;
    },
  });
  return tools;
}

/**
 * Makes every tool call to `server` ask the guard first, and returns `server`. Call it before registering tools: earlier
 * ones are guarded too, but may have an output schema, so their refusals are marked as errors.
 */
export function guardServer(
  task: Task | ((context: ServerContext) => Task | Promise<Task>),
  server: McpServer,
  { by }: ServerOptions = {},
): McpServer {
  const tools = watchRegistrations(server);
  server.server.use('tools/call', async (request, context, next) => {
    // Not validated yet; the guard refuses a name or arguments of the wrong type.
    const { name, arguments: args } = (request.params ?? {}) as { name: string; arguments?: JsonObject };
    const call = { by: typeof by === 'function' ? by(context) : by, tool: name, args };
    const { inputResponses, requestState } = context.mcpReq;
    const continues = inputResponses !== undefined || requestState() !== undefined;
    const current = typeof task === 'function' ? await task(context) : task;
    const result = await callRound(current, call, continues, () => next(request, context));
    if (!(result instanceof Refusal)) return result;
    return refusalResult(result, !tools.has(name) || tools.get(name)?.outputSchema !== undefined);
  });
  return server;
}
