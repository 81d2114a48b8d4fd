import type { Verifier } from '../options.ts';
import { findingOf, type Scope, scoped, toolSource } from './scope.ts';

export type RerunToolOptions<Output> = Scope & {
  /** One of the task's `read` tools. */
  tool: string;
  /** Calls the tool with the receiver's own arguments. A throw is inconclusive: the fault may be the receiver's. */
  run: (signal: AbortSignal) => Output | Promise<Output>;
  /** Whether the output bears the claim out. For `tool_result`, that is whether it shows a failure. */
  confirms: (output: Output) => boolean | undefined;
  /** What the tool reads, if a peer could write to it. `tool:<name>` by default. */
  source?: string;
};

/** Runs a read tool again, and judges its output. */
export function rerunTool<Output>(options: RerunToolOptions<Output>): Verifier {
  const { tool, run, confirms, source = toolSource(tool) } = options;
  return scoped(options, async ({ task, signal }) => {
    if (!task.tools.some(({ name, effect }) => name === tool && effect === 'read'))
      throw new Error(`${JSON.stringify(tool)} is not a read tool of this task, so a claim cannot make it run.`);
    const output = await run(signal);
    return findingOf(confirms(output), source, output);
  });
}
