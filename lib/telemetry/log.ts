// The server's log: JSON lines on standard error. Nothing that a caller sent goes into it.
import { type Logger, pino, stdTimeFunctions } from 'pino';
import { describeError } from './describe-error.ts';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogSettings = { level: (typeof LOG_LEVELS)[number]; errorText: boolean };

let withErrorText = false;

/** Give it a failure as `error`, and a message that is a constant. */
export const log: Logger = pino(
  {
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { error: (error) => describeError(error, withErrorText) },
  },
  process.stderr,
);

export function configureLog({ level, errorText }: LogSettings): void {
  log.level = level;
  withErrorText = errorText;
}
