import type { Skipped, Span } from '../../protocol/span.ts';

/** `value` is one top-level JSON value of a file, parsed so that large integers are exact. */
export type TraceFormat = {
  format: string;
  /** Completes "Hearsay reads …". */
  description: string;
  recognises(value: unknown): boolean;
  spansOf(value: unknown): Iterable<Span | Skipped>;
};

/** Thrown while one span is read. It costs that span alone. */
export class BadSpan extends Error {}

export function spanOrSkipped(where: () => string, read: () => Span): Span | Skipped {
  try {
    return read();
  } catch (error) {
    if (error instanceof BadSpan) return { where: where(), reason: error.message };
    throw error;
  }
}
