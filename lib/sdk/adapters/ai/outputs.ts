// A tool may stream: each output replaces the one before, and the last is its result.

type Emit = (output: unknown) => Promise<void>;

/** The AI SDK needs to know at once whether a tool streams, and the tool may not run before the guard has answered. */
export function isGenerator(execute: unknown): boolean {
  return Object.prototype.toString.call(execute) === '[object AsyncGeneratorFunction]';
}

export async function lastOutput(result: unknown, emit?: Emit): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (last of result as AsyncIterable<unknown>) await emit?.(last);
  return last;
}

/** Yields what `work` emits, and then its result if that is something else, such as a refusal. */
export async function* streamOutputs(work: (emit: Emit) => Promise<unknown>): AsyncGenerator<unknown> {
  const { readable, writable } = new TransformStream<unknown, unknown>();
  const writer = writable.getWriter();
  const result = work((output) => writer.write(output));
  // The outcome is taken from `result` below, and a reader that has left needs no close.
  result.finally(() => writer.close()).catch(() => {});
  let last: unknown;
  for await (last of readable) yield last;
  const final = await result;
  if (final !== last) yield final;
}
