// What a trace's spans say of its place: which task it belongs to, and when it began.
import { hash } from 'node:crypto';
import { sessionOf } from '../../importers/spans/session.ts';
import { nameSchema } from '../../protocol/fields.ts';
import type { Span } from '../../protocol/span.ts';

export type Placing = { task: string; start: bigint };

/** Within what a `bigint` column holds. */
export function earliest(times: bigint[]): bigint {
  let first = 2n ** 63n - 1n;
  for (const time of times) if (time < first) first = time;
  return first > 0n ? first : 0n;
}

function taskOf(trace: string, spans: Span[]): string {
  const session = sessionOf(spans);
  if (!session) return trace;
  return nameSchema.safeParse(session).success
    ? session
    : `session-${hash('sha256', JSON.stringify(session)).slice(0, 32)}`;
}

export function placingOf(trace: string, spans: Span[]): Placing {
  return { task: taskOf(trace, spans), start: earliest(spans.map(({ start }) => start)) };
}
