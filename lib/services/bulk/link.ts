// Calls between the server's thread and the bulk thread. Posting a message turns a Buffer into a plain array of bytes,
// and drops an error's class and code, so both are restored here.
import type { MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { HearsayError, type Problem } from '../../protocol/errors.ts';

/** A smaller Buffer shares its memory with others. */
const MOVED_FROM_BYTES = Buffer.poolSize;

type SentError = { sentError: Error; problem?: Problem; fields: object };
/** As birpc words a call (`a`) and its answer (`r` or `e`). */
type Message = { a?: unknown[]; r?: unknown; e?: unknown };

/** The fields by which the database's errors are told apart. The others can quote a row. */
const ERROR_FIELDS = ['code', 'severity', 'syscall', 'routine', 'table', 'constraint'];

function pack(value: unknown): unknown {
  if (!(value instanceof Error)) return value;
  const fields = Object.fromEntries(Object.entries(value).filter(([name]) => ERROR_FIELDS.includes(name)));
  return {
    sentError: value,
    problem: value instanceof HearsayError ? value.problem : undefined,
    fields,
  } satisfies SentError;
}

function unpack(value: unknown): unknown {
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length);
  if (typeof value !== 'object' || value === null || !('sentError' in value)) return value;
  const { sentError, problem, fields } = value as SentError;
  return problem ? new HearsayError(problem.code, problem.message, problem.path) : Object.assign(sentError, fields);
}

/** For a row from the database, which has its Buffers one level down. */
export function unpackRow(row: Record<string, unknown>): void {
  for (const column in row) if (row[column] instanceof Uint8Array) row[column] = unpack(row[column]);
}

const convert = (message: Message, each: (value: unknown) => unknown): Message => ({
  ...message,
  a: message.a?.map(each),
  e: each(message.e),
});

/** Large Buffers among a call's arguments move to the other thread, without a copy. */
function movable({ a: values = [] }: Message): ArrayBuffer[] {
  return values.flatMap((value) =>
    value instanceof Uint8Array && value.length >= MOVED_FROM_BYTES && value.length === value.buffer.byteLength
      ? [value.buffer as ArrayBuffer]
      : [],
  );
}

/** Serves `own` to the other end, and returns its functions. Those in `eventNames` are not answered. */
export function link<Remote extends object, Own extends object>(
  port: MessagePort | Worker,
  own: Own,
  eventNames: (keyof Remote)[] = [],
): BirpcReturn<Remote, Own> {
  return createBirpc<Remote, Own>(own, {
    post: (message: Message) => port.postMessage(convert(message, pack), movable(message)),
    on: (receive) => port.on('message', (message: Message) => receive(convert(message, unpack))),
    eventNames,
    timeout: -1,
  });
}
