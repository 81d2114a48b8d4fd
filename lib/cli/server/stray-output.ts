import { format } from 'node:util';
import { log } from '../../telemetry/log.ts';

/**
 * Sends to the log what Node and libraries would print whole: an error's message, or an address, can hold agents' text.
 * The frames of the stack show who printed it.
 */
export function captureStrayOutput(): void {
  // A log on a full disk is no reason to stop deciding.
  process.stderr.on('error', () => {});
  for (const level of ['warn', 'error'] as const) {
    console[level] = (...parts: unknown[]) => {
      const error = parts.find((part) => part instanceof Error) ?? new Error(format(...parts));
      log[level]({ error }, 'A library reported a problem');
    };
  }
  process.on('uncaughtException', (error) => {
    log.fatal({ error }, 'An error was not caught');
    // Next listens too, and carries on after what its pages throw.
    if (process.listenerCount('uncaughtException') === 1) process.exit(1);
  });
}
