import type { SentEvent } from '../../protocol/events.ts';
import type { Cast, Span } from '../../protocol/span.ts';

/** What a session's next trace needs to know of those before it. It is plain JSON. */
export type Carried = { planner?: string };

export type TraceContext = { task: string; cast: Cast; carried?: Carried };

export function mapTrace(_spans: readonly Span[], context: TraceContext): { events: SentEvent[]; carried: Carried } {
  const { task, cast, carried } = context;
  return { events: carried ? [] : [{ type: 'task', id: 'task', task, ...cast }], carried: carried ?? {} };
}
