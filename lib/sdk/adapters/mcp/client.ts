import type { Client } from '@modelcontextprotocol/client';
import { Refusal } from '../../outcome.ts';
import type { Task } from '../../task.ts';
import { isFailure, refusalResult } from './refusal.ts';

export type ClientOptions = {
  /** The agent that makes the calls. `task.agent` by default. */
  by?: string;
};

/** A view of `client` whose `callTool` asks the guard first. `client` is unchanged, so it can serve several tasks. */
export function guardClient(task: Task, client: Client, { by }: ClientOptions = {}): Client {
  const hasOutputSchema = (tool: string): Promise<boolean> =>
    client.listTools().then(
      ({ tools }) => tools.some(({ name, outputSchema }) => name === tool && outputSchema),
      () => true,
    );

  const callTool: Client['callTool'] = async (params, ...rest) => {
    const call = { by, tool: params.name, args: params.arguments };
    const result = await task.call(call, () => client.callTool(params, ...rest), { isFailure });
    return result instanceof Refusal ? refusalResult(result, await hasOutputSchema(params.name)) : result;
  };

  return new Proxy(client, {
    get(target, property) {
      const value = property === 'callTool' ? callTool : Reflect.get(target, property);
      return typeof value === 'function' && property !== 'constructor' ? value.bind(target) : value;
    },
  });
}
