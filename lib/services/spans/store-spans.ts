import { isDeepStrictEqual } from 'node:util';
import { HearsayError } from '../../protocol/errors.ts';
import { groupBy } from '../../protocol/groups.ts';
import type { Cast, Skipped, Span } from '../../protocol/span.ts';
import { type Addition, appendChunks } from '../../store/spans/append.ts';
import { readChunk, readSpanIds } from '../../store/spans/chunks.ts';
import { type Sql, unlessDeadlocked } from '../../store/sql.ts';
import type { Caller } from '../caller.ts';
import type { BulkRecorder } from '../record/recorder.ts';
import { openTraces } from './open-traces.ts';

/** What a slice did to one trace. `bytes` is the trace's size, where the slice added to its backlog. */
export type Stored = Addition & { duplicates: number; refused: Skipped[]; bytes?: number };

const TRIES = 10;

export const placeOfSpan = ({ traceId, spanId }: Span): string =>
  `span ${spanId.slice(0, 64)} of trace ${traceId.slice(0, 64)}`;

/** Formats differ in how they spell the rest, so the same span may come with other attributes. */
const outlineOf = ({ name, parentId, start, end }: Span): unknown[] => [name, parentId, start / 1000n, end / 1000n];

/** Sets apart the spans that the trace already has, which `earlier` lists by chunk. */
async function sift(sql: Sql, projectId: number, trace: string, sent: Span[], earlier: string[][]): Promise<Stored> {
  // An empty chunk ends an erased trace. A late span would repeat the words of the others.
  if (earlier.at(-1)?.length === 0) return { trace, number: 0, spans: [], duplicates: sent.length, refused: [] };
  const known = new Map<string, Span>();
  const ids = new Set(earlier.length > 0 ? sent.map(({ spanId }) => spanId) : []);
  const stored = new Set<string>();
  for (const [index, chunk] of earlier.entries()) {
    if (!chunk.some((id) => ids.has(id))) continue;
    for (const id of chunk) stored.add(id);
    for (const span of await readChunk(sql, projectId, trace, index + 1)) known.set(span.spanId, span);
  }

  const result: Stored = { trace, number: earlier.length + 1, spans: [], duplicates: 0, refused: [] };
  for (const span of sent) {
    const first = known.get(span.spanId);
    if (first && !isDeepStrictEqual(outlineOf(first), outlineOf(span)))
      result.refused.push({
        where: placeOfSpan(span),
        reason: 'The trace has another span with that id, and the first stays.',
      });
    else if (first || stored.has(span.spanId)) result.duplicates++;
    else {
      known.set(span.spanId, span);
      result.spans.push(span);
    }
  }
  return result;
}

/** Commits the spans that are new. */
export async function storeSpans(recorder: BulkRecorder, caller: Caller, spans: Span[], cast: Cast): Promise<Stored[]> {
  const [sql, projectId, sending] = [recorder.pool, caller.project.id, { sentBy: caller.id, cast }];
  const waiting = groupBy(spans, ({ traceId }) => traceId);
  const done: Stored[] = [];
  for (const trace of await openTraces(recorder, projectId, sending, waiting)) {
    done.push({ trace, number: 1, spans: waiting.get(trace) as Span[], duplicates: 0, refused: [] });
    waiting.delete(trace);
  }
  for (let tries = 0; waiting.size > 0; tries++) {
    if (tries === TRIES)
      throw new HearsayError('unavailable', 'The traces are busy. Send the spans again; nothing is stored twice.');
    const earlier = await readSpanIds(sql, projectId, [...waiting.keys()]);
    const sifted: Stored[] = [];
    for (const [trace, sent] of waiting) sifted.push(await sift(sql, projectId, trace, sent, earlier.get(trace) ?? []));
    const additions = sifted.filter((result) => result.spans.length > 0);
    const sizes = await unlessDeadlocked(appendChunks(sql, projectId, sending, additions));
    for (const result of sifted) {
      result.bytes = sizes?.get(result.trace);
      if (result.spans.length > 0 && result.bytes === undefined) continue;
      waiting.delete(result.trace);
      done.push(result);
    }
  }
  return done;
}
