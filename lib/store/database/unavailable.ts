/**
 * SQLSTATE classes 08 (connection, less a protocol violation), 53 (disk, memory, connections) and 57 (shutdown, or a
 * statement out of time), an I/O error, a primary that a failover has made read-only, and a session ended as abandoned.
 */
const SQL_STATE = /^(08\d{3}|53...|57...|58030|25006|25P03)$/;

const CODES: ReadonlySet<string> = new Set([
  // The socket's. A Unix socket's file goes away with its server, which is ENOENT on `connect`, below.
  'ECONNREFUSED',
  'ECONNRESET',
  'ECONNABORTED',
  'EPIPE',
  'ETIMEDOUT',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'ENOTFOUND',
  'EAI_AGAIN',
  // Prisma's: unreachable, timed out (two), closed, pool timeout, too many connections.
  'P1001',
  'P1002',
  'P1008',
  'P1017',
  'P2024',
  'P2037',
]);

/** The adapter's names for socket errors, which a raw query reports in place of the codes above. */
const ADAPTER_KINDS: ReadonlySet<string> = new Set(['DatabaseNotReachable', 'ConnectionClosed', 'SocketTimeout']);

/** pg gives its own errors no code. */
const PG_MESSAGE =
  /^(Connection terminated|timeout exceeded when trying to connect|timeout expired|Client .* is not queryable|Cannot use a pool after calling end)/;

type Failure = {
  code?: string;
  originalCode?: string;
  kind?: string;
  severity?: string;
  syscall?: string;
  message?: string;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
};

/** Whether an error from pg or Prisma means that the database cannot serve just now, so the same call may work later. */
export function isUnavailable(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const { code = '', originalCode = code, kind = '', severity, syscall, message = '', cause, meta }: Failure = error;
  return (
    SQL_STATE.test(originalCode) ||
    // The session has ended, or could not begin. On a full disk the code for that may be an internal error's.
    severity === 'FATAL' ||
    severity === 'PANIC' ||
    CODES.has(code) ||
    syscall === 'connect' ||
    ADAPTER_KINDS.has(kind) ||
    PG_MESSAGE.test(message) ||
    isUnavailable(meta?.driverAdapterError ?? cause)
  );
}

export function isDiskFull(error: unknown): boolean {
  const { code, originalCode = code, cause, meta }: Failure = error ?? {};
  const inner = meta?.driverAdapterError ?? cause;
  return originalCode === '53100' || (inner !== undefined && isDiskFull(inner));
}
