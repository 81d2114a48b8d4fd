// One object for each span, as exporters, log stores and scripts dump them. No specification fixes the fields' names.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import type { InstrumentationScope, Resource, Skipped, Span, SpanEvent, SpanLink } from '../../protocol/span.ts';
import { kindOf, listIn, looseId, objectIn, required, spanObject, statusOf, textIn } from './fields.ts';
import { attributesOf } from './otlp-values.ts';
import { countOf, instantOf, UNIT } from './times.ts';
import { BadSpan, spanOrSkipped, type TraceFormat } from './trace-format.ts';

const contextOf = (owner: JsonObject): JsonObject => objectIn(owner.context ?? owner.spanContext ?? owner._spanContext);

function traceIdOf(owner: JsonObject): unknown {
  const context = contextOf(owner);
  return owner.trace_id ?? owner.traceId ?? context.trace_id ?? context.traceId ?? owner['context.trace_id'];
}

function spanIdOf(owner: JsonObject): unknown {
  const context = contextOf(owner);
  return owner.span_id ?? owner.spanId ?? context.span_id ?? context.spanId ?? owner['context.span_id'] ?? owner.id;
}

function parentIdOf(span: JsonObject): unknown {
  const parent = span.parent_span_id ?? span.parentSpanId ?? span.parent_id ?? span.parentId;
  return parent ?? spanIdOf(objectIn(span.parentSpanContext ?? span.parent));
}

function timesOf(span: JsonObject): { start: bigint; end: bigint } {
  const exact = span.startTimeUnixNano ?? span.start_time_unix_nano;
  if (exact != null) {
    const end = span.endTimeUnixNano ?? span.end_time_unix_nano ?? exact;
    return { start: countOf(exact, UNIT.nanoseconds, 'start time'), end: countOf(end, UNIT.nanoseconds, 'end time') };
  }
  const start = instantOf(span.start_time ?? span.startTime ?? span.timestamp, 'start time');
  const end = span.end_time ?? span.endTime;
  if (end != null) return { start, end: instantOf(end, 'end time') };
  // Zipkin and the JavaScript console exporter give `timestamp` and `duration`, in microseconds.
  const lasts = span.timestamp != null && typeof span.duration === 'number';
  return { start, end: lasts ? start + countOf(span.duration, UNIT.microseconds, 'duration') : start };
}

function eventOf(event: JsonObject, start: bigint): SpanEvent {
  const time = event.timestamp ?? event.time ?? event.timeUnixNano ?? event.time_unix_nano;
  return {
    name: textIn(event.name ?? event.event_name) ?? '',
    time: time == null ? start : instantOf(time, "event's time"),
    attributes: attributesOf(event.attributes),
  };
}

function linkOf(link: JsonObject): SpanLink {
  const [traceId = '', spanId = ''] = [looseId(traceIdOf(link)), looseId(spanIdOf(link))];
  return { traceId, spanId, attributes: attributesOf(link.attributes) };
}

function resourceOf(span: JsonObject): Resource {
  const resource = objectIn(span.resource ?? span.resource_attributes);
  return { attributes: attributesOf(resource.attributes ?? resource), schemaUrl: textIn(resource.schema_url) };
}

function scopeOf(span: JsonObject): InstrumentationScope {
  const { name, version, attributes } = objectIn(
    span.scope ?? span.instrumentation_scope ?? span.instrumentationScope ?? span.instrumentationLibrary,
  );
  return { name: textIn(name) ?? '', version: textIn(version), attributes: attributesOf(attributes) };
}

/** Phoenix takes OpenInference's kind out of the attributes, and its tables give each attribute a column. */
function attributesOfSpan(span: JsonObject): JsonObject {
  const attributes = attributesOf(span.attributes ?? span.span_attributes ?? span.tags);
  const columns = Object.entries(span).flatMap(([key, value]) =>
    key.startsWith('attributes.') && value !== null ? [[key.slice('attributes.'.length), value]] : [],
  );
  const kind = kindOf(span.span_kind) === 'unspecified' && textIn(span.span_kind);
  if (kind) columns.push(['openinference.span.kind', kind]);
  return columns.length > 0 ? { ...Object.fromEntries(columns), ...attributes } : attributes;
}

/** A log record carries the ids of the span that it was written in, and would take that span's place. */
const isLogRecord = (span: JsonObject): boolean => 'body' in span && span.name === undefined;

function flatSpanOf(value: unknown): Span {
  const span = spanObject(value);
  if (isLogRecord(span)) throw new BadSpan('it is a log record, not a span');
  const ids = {
    traceId: required(looseId(traceIdOf(span)), 'trace id'),
    spanId: required(looseId(spanIdOf(span)), 'span id'),
    parentId: looseId(parentIdOf(span)),
  };
  const times = timesOf(span);
  const status = isJsonObject(span.status) ? span.status : { code: span.status ?? span.status_code };
  return {
    ...ids,
    name: textIn(span.name ?? span.span_name) ?? '',
    // The JavaScript API numbers its kinds from `internal`, one below OTLP.
    kind: kindOf(typeof span.kind === 'number' && 'duration' in span ? span.kind + 1 : (span.kind ?? span.span_kind)),
    ...times,
    attributes: attributesOfSpan(span),
    events: listIn(span.events ?? span.span_events).map((event) => eventOf(objectIn(event), times.start)),
    links: listIn(span.links).map(objectIn).map(linkOf),
    status: statusOf(status.code ?? status.status_code, status.message ?? status.description ?? span.status_message),
    resource: resourceOf(span),
    scope: scopeOf(span),
  };
}

const isSpan = (value: unknown): boolean => traceIdOf(objectIn(value)) != null && spanIdOf(objectIn(value)) != null;

function listedSpans(value: unknown): [spans: unknown[], field: string] {
  if (Array.isArray(value)) return [value, ''];
  const { spans, data } = objectIn(value);
  return Array.isArray(spans) ? [spans, 'spans'] : [listIn(data), 'data'];
}

function* spansOf(value: unknown): Iterable<Span | Skipped> {
  const [listed, field] = listedSpans(value);
  for (const [index, span] of (listed.length > 0 ? listed : [value]).entries()) {
    const where = (): string => (listed.length > 0 ? `${field}[${index}]` : 'span');
    yield spanOrSkipped(where, () => flatSpanOf(span));
  }
}

export const flatSpans: TraceFormat = {
  format: 'flat-spans',
  description: 'flat dumps of spans',
  recognises: (value) => isSpan(value) || listedSpans(value)[0].some(isSpan),
  spansOf,
};
