import { spansOfOtlpJson } from '../../importers/traces/otlp-json.ts';
import { spansOfOtlpProtobuf } from '../../importers/traces/otlp-protobuf.ts';
import { trimJson } from '../../protocol/json-text.ts';
import { parseJson } from '../../protocol/json-value.ts';
import type { Skipped, Span } from '../../protocol/span.ts';
import type { Caller } from '../caller.ts';
import { type Hold, holdParsed, ITEM_BYTES } from '../pace/memory-budget.ts';
import type { BulkRecorder } from '../record/recorder.ts';
import { type Ingested, ingestSpans } from './ingest.ts';

export type OtlpEncoding = 'protobuf' | 'json';

const MOST_SERVICES = 5;

function spansOf(encoding: OtlpEncoding, body: Buffer, hold: Hold): Iterable<Span | Skipped> {
  if (encoding === 'protobuf')
    return spansOfOtlpProtobuf(body, { keepBytes: true, onOutline: (fields) => hold(fields * ITEM_BYTES) });
  return body.length > 0 ? spansOfOtlpJson(parseJson(holdParsed(hold, trimJson(body)))) : [];
}

/** Passes the spans on, and collects the names of the first few services that they come from. */
function* notingServices(items: Iterable<Span | Skipped>, names: Set<string>): Generator<Span | Skipped> {
  for (const item of items) {
    const name = 'resource' in item && item.resource.attributes['service.name'];
    if (typeof name === 'string' && names.size < MOST_SERVICES) names.add(name);
    yield item;
  }
}

/** Takes the body of one OTLP request. `source` names the services that sent its spans. */
export function ingestExport(
  recorder: BulkRecorder,
  caller: Caller,
  encoding: OtlpEncoding,
  body: Buffer,
): Promise<Ingested & { source: string }> {
  return recorder.memory.spend(caller.id, async (hold) => {
    const names = new Set<string>();
    const ingested = await ingestSpans(recorder, caller, notingServices(spansOf(encoding, body, hold), names));
    return { ...ingested, source: [...names].sort().join(', ') };
  });
}
