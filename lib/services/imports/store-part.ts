import { decodeSpans, type Part } from '../../importers/pipeline/part.ts';
import type { PartOutcome } from '../../protocol/imports.ts';
import type { Cast, Skipped, Span } from '../../protocol/span.ts';
import type { Caller } from '../caller.ts';
import { observe } from '../observe.ts';
import { giveWay } from '../pace/give-way.ts';
import type { BulkRecorder } from '../record/recorder.ts';
import { ingestSpans } from '../spans/ingest.ts';
import { settleTraces } from '../spans/settle.ts';

export async function storePart(recorder: BulkRecorder, caller: Caller, part: Part, cast: Cast): Promise<PartOutcome> {
  const events = await observe(
    recorder,
    caller,
    part.events.map(({ json }) => Buffer.from(json)),
  );
  const decoded: { spans: Span[]; refused: Skipped[] } = { spans: [], refused: [] };
  for (const span of decodeSpans(part)) {
    if ('reason' in span) decoded.refused.push(span);
    else decoded.spans.push(span);
    await giveWay();
  }
  const spans = await ingestSpans(recorder, caller, decoded.spans, cast);
  const refusedEvents = events.errors.map(({ index, message }) => ({
    where: part.events[index]?.where ?? '',
    reason: message,
  }));
  return {
    stored: events.stored + spans.stored,
    duplicates: events.duplicates + spans.duplicates,
    refused: [...refusedEvents, ...decoded.refused, ...spans.refused],
    tasks: [...events.tasks, ...(await settleTraces(recorder, caller.project.id, part.settle))],
  };
}
