import { HearsayError } from '../../protocol/errors.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Cast, Resource, Skipped, Span } from '../../protocol/span.ts';
import type { TraceSpans } from '../../store/spans/chunks.ts';
import { recast } from '../../store/spans/traces.ts';
import type { Caller } from '../caller.ts';
import { inSlices } from '../pace/in-slices.ts';
import type { BulkRecorder } from '../record/recorder.ts';
import { slicesOf } from '../record/slices.ts';
import { mapTraces } from './settle.ts';
import { placeOfSpan, type Stored, storeSpans } from './store-spans.ts';

export type Ingested = { stored: number; duplicates: number; refused: Skipped[] };

const MAPPED_AT_ONCE_BYTES = 1024 * 1024;
const SPAN_OVERHEAD_BYTES = 200;
const PAST_LIMIT = new HearsayError(
  'too_large',
  `The trace is larger than the limit of ${LIMITS.mappedTraceBytes / 2 ** 20} MiB.`,
);

/** The size of a resource or a scope. */
type OriginSizer = (origin: Resource) => number;

/** Writes each out only once, however many spans share it. */
function originSizer(): OriginSizer {
  const sizes = new Map<Resource, number>();
  return (origin) => {
    if (!sizes.has(origin)) sizes.set(origin, JSON.stringify(origin).length);
    return sizes.get(origin) as number;
  };
}

function ownSizeOf({ attributes, events, otlp }: Span): number {
  if (otlp) return SPAN_OVERHEAD_BYTES * (1 + events.length) + otlp.length;
  let bytes = SPAN_OVERHEAD_BYTES * (1 + events.length);
  for (const key in attributes) bytes += key.length + ((attributes[key] as { length?: number } | null)?.length ?? 0);
  return bytes;
}

/** Near enough to size a slice, without writing the span out. A resource and a scope are stored again with each trace. */
function spanSizer(sizeOfOrigin: OriginSizer): (item: Span | Skipped) => number {
  let last: Span | undefined;
  return (item) => {
    if ('reason' in item) return 0;
    const { traceId, resource, scope } = item;
    const sharesOrigins = traceId === last?.traceId && resource === last.resource && scope === last.scope;
    last = item;
    return ownSizeOf(item) + (sharesOrigins ? 0 : sizeOfOrigin(resource) + sizeOfOrigin(scope));
  };
}

/** Returns a function that names what is wrong with a span, if anything. */
function spanChecker(sizeOfOrigin: OriginSizer): (span: Span) => string | undefined {
  let lastTrace: string | undefined;
  return ({ traceId, spanId, resource, scope }) => {
    if (traceId !== lastTrace && !nameSchema.safeParse(traceId).success)
      return `Its trace id is empty, holds control characters, or is longer than ${LIMITS.idLength} characters.`;
    lastTrace = traceId;
    if (!spanId || spanId.length > LIMITS.idLength)
      return `Its id is empty, or longer than ${LIMITS.idLength} characters.`;
    // They are stored with each trace that has them, so a huge one would be multiplied.
    if (Math.max(sizeOfOrigin(resource), sizeOfOrigin(scope)) > LIMITS.resourceBytes)
      return `Its resource or scope is larger than the limit of ${LIMITS.resourceBytes / 1024} KiB.`;
    return undefined;
  };
}

/**
 * Maps a new trace, and a small one that has just got its root, which ends a run. Other additions are left to the
 * background, where those that come close together cost one mapping.
 */
async function mapOrDefer(recorder: BulkRecorder, projectId: number, stored: Stored[]): Promise<void> {
  const now: { trace: string; known?: TraceSpans; bytesToRead: number }[] = [];
  for (const { trace, number, spans, bytes } of stored) {
    if (bytes === undefined) continue;
    if (number === 1) now.push({ trace, known: { spans, count: spans.length }, bytesToRead: 0 });
    else if (bytes <= MAPPED_AT_ONCE_BYTES && spans.some(({ parentId }) => parentId === undefined))
      now.push({ trace, bytesToRead: bytes });
    else recorder.notices.onBacklog('spans');
  }
  try {
    for (const slice of slicesOf(now, ({ bytesToRead }) => bytesToRead))
      await mapTraces(recorder, projectId, new Map(slice.map(({ trace, known }) => [trace, known])));
  } catch {
    // The spans are committed, and a 500 would have an exporter drop the rest. The job tries again, and reports what fails.
    recorder.notices.onBacklog('spans');
  }
}

/** Keeps every span, and maps its trace to events. A bad span costs only itself. */
export async function ingestSpans(
  recorder: BulkRecorder,
  caller: Caller,
  spans: Iterable<Span | Skipped>,
  cast: Cast = {},
): Promise<Ingested> {
  const { pool } = recorder;
  const projectId = caller.project.id;
  const answer: Ingested = { stored: 0, duplicates: 0, refused: [] };
  const sizeOfOrigin = originSizer();
  const faultOf = spanChecker(sizeOfOrigin);
  const isValid = (item: Span | Skipped): item is Span => {
    const reason = 'reason' in item ? item.reason : faultOf(item);
    if (reason) answer.refused.push('reason' in item ? item : { where: placeOfSpan(item), reason });
    return !reason;
  };

  await inSlices(recorder, caller, { items: spans, bytesOf: spanSizer(sizeOfOrigin) }, async (items) => {
    const slice = items.filter(isValid);
    if (answer.refused.length > LIMITS.batchEvents)
      throw new HearsayError(
        'too_large',
        `The request has more than the limit of ${LIMITS.batchEvents.toLocaleString('en')} bad spans.`,
      );
    const traces = [...new Set(slice.map(({ traceId }) => traceId))];
    // No task's id holds a NUL, so a trace never waits for a task of the same name.
    const stored = await recorder.queue.run(
      projectId,
      traces.map((id) => `\0${id}`),
      () => storeSpans(recorder, caller, slice, cast),
    );
    for (const { spans: kept, duplicates, refused } of stored) {
      answer.stored += kept.length;
      answer.duplicates += duplicates;
      answer.refused.push(...refused);
    }
    for (const { trace } of stored.filter(({ bytes = 0 }) => bytes > LIMITS.mappedTraceBytes))
      recorder.notices.onFault(projectId, `trace ${trace}`, 'Its latest spans are kept, and not mapped', PAST_LIMIT);
    if (cast.principal || cast.planner) await recast(pool, projectId, traces, cast);
    await mapOrDefer(recorder, projectId, stored);
  });
  return answer;
}
