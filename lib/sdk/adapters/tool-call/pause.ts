// A framework pauses a tool by throwing, and resumes it by calling it again. To the guard that is one call, with one result.
import { AsyncResource } from 'node:async_hooks';
import type { Task } from '../../task.ts';

export type Pausable<Input, Output> = {
  /** The same for a call and its resumption, and for nothing else. */
  key: string;
  run(input: Input): Promise<Output>;
  isPause?(error: unknown): boolean;
};

type Turn = { run(input: unknown): Promise<unknown>; resolve(result: unknown): void; reject(error: unknown): void };

const pausedCalls = new WeakMap<Task, Map<string, (resumption: Turn) => void>>();

/**
 * Runs `guard`, to which a pause looks like a slow tool: the caller gets the throw, and the next caller with the same key
 * takes the call up. Only a pause that this handle saw is taken up, so a write that crashed is never run again.
 */
export function acrossPauses<Input, Output, Result>(
  task: Task,
  { key, run, isPause }: Pausable<Input, Output>,
  guard: (run: (input: Input) => Promise<Output>) => Promise<Result>,
): Promise<Result> {
  const paused = pausedCalls.get(task) ?? new Map<string, (resumption: Turn) => void>();
  pausedCalls.set(task, paused);

  return new Promise((resolve, reject) => {
    // Bound, since the frameworks keep a run's state in its async context.
    let turn: Turn = { run: AsyncResource.bind(run), resolve, reject };
    const resume = paused.get(key);
    paused.delete(key);
    if (resume) return resume(turn);

    const runToEnd = async (input: Input): Promise<Output> => {
      for (;;) {
        try {
          return (await turn.run(input)) as Output;
        } catch (error) {
          if (!isPause?.(error)) throw error;
          turn.reject(error);
          turn = await new Promise<Turn>((takeUp) => paused.set(key, takeUp));
        }
      }
    };
    guard(runToEnd).then(
      (result) => turn.resolve(result),
      (error) => turn.reject(error),
    );
  });
}
