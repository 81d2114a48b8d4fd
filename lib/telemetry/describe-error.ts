// An error's message can quote whatever was being handled: Postgres, Prisma and JSON.parse all do. So the log gets an
// error's kind and place, and its message only where that is known to be about the machine.

export type ErrorDescription = {
  type: string;
  code?: string;
  message?: string;
  /** Where Postgres raised it. */
  routine?: string;
  table?: string;
  constraint?: string;
  stack?: string[];
  cause?: ErrorDescription;
};

type Failure = Error & Record<string, unknown> & { meta?: { driverAdapterError?: unknown } };

/** SQLSTATE classes: the connection, sign-in to the database, resources, shutdown and time-outs, and I/O. */
const MACHINE_STATE = /^(08\d{3}|28...|53...|57...|58...|25006|25P03)$/;
const PG_MESSAGE = /^(Connection terminated[a-z ]*|timeout exceeded when trying to connect)$/;
const FRAME = /^ +at (.*:\d+:\d+\)?)$/;
const MOST_CAUSES = 4;

const wordOf = (value: unknown): string | undefined =>
  typeof value === 'string' && /^\w{1,63}$/.test(value) ? value : undefined;

/** The message heads the stack, and may hold lines that look like frames. */
function framesOf({ stack, message }: Error): string[] | undefined {
  const start = stack?.indexOf(message) ?? -1;
  if (start < 0) return undefined;
  const lines = stack?.slice(start + message.length).split('\n');
  return lines?.flatMap((line) => FRAME.exec(line)?.[1] ?? []);
}

/** With `withText`, every message is given, and may hold anything that was sent. */
export function describeError(thrown: unknown, withText = false, depth = 0): ErrorDescription {
  if (!(thrown instanceof Error)) {
    // Prisma's adapter gives the database's error as a plain object.
    const code = wordOf((thrown as { originalCode?: unknown } | null)?.originalCode);
    return { type: typeof thrown, code, message: withText && typeof thrown === 'string' ? thrown : undefined };
  }
  const error = thrown as Failure;
  const code = wordOf(error.code);
  const isOfMachine = 'syscall' in error || MACHINE_STATE.test(code ?? '') || PG_MESSAGE.test(error.message);
  const cause = error.meta?.driverAdapterError ?? error.cause;
  return {
    type: error.constructor.name,
    code,
    message: withText || isOfMachine ? error.message : undefined,
    routine: wordOf(error.routine),
    table: wordOf(error.table),
    constraint: wordOf(error.constraint),
    stack: framesOf(error),
    cause: cause && depth < MOST_CAUSES ? describeError(cause, withText, depth + 1) : undefined,
  };
}
