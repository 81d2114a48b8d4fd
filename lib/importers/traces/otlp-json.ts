// OTLP's JSON encoding: https://opentelemetry.io/docs/specs/otlp/#json-protobuf-encoding
import { HearsayError } from '../../protocol/errors.ts';
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import type { InstrumentationScope, Resource, Skipped, Span, SpanEvent, SpanLink } from '../../protocol/span.ts';
import { kindOf, objectIn, required, spanObject, statusOf, textIn } from './fields.ts';
import { attributesOf } from './otlp-values.ts';
import { countOf, UNIT } from './times.ts';
import { BadSpan, spanOrSkipped, type TraceFormat } from './trace-format.ts';

const ID_FORMS = {
  trace: { hex: /^[\da-f]{32}$/i, base64: /^[\w+/-]{22}(?:==)?$/, digits: 32 },
  span: { hex: /^[\da-f]{16}$/i, base64: /^[\w+/-]{11}=?$/, digits: 16 },
};

/** The specification says hex; protobuf's own JSON printers write base64. An empty or all-zero id is no id. */
function idOf(value: unknown, form: keyof typeof ID_FORMS, name: string): string | undefined {
  if (value == null || value === '') return undefined;
  const { hex, base64, digits } = ID_FORMS[form];
  const text = textIn(value) ?? '';
  const id = hex.test(text) ? text.toLowerCase() : base64.test(text) && Buffer.from(text, 'base64').toString('hex');
  if (!id) throw new BadSpan(`its ${name} is not ${digits} hex digits`);
  return /^0+$/.test(id) ? undefined : id;
}

const timeOf = (value: unknown, name: string): bigint => countOf(value ?? 0, UNIT.nanoseconds, name);

function uint32Of(value: unknown): number | undefined {
  const number = typeof value === 'string' || typeof value === 'number' ? Number(value) : 0;
  return Number.isInteger(number) && number > 0 && number < 2 ** 32 ? number : undefined;
}

const droppedAttributesOf = (owner: JsonObject): number | undefined =>
  uint32Of(owner.droppedAttributesCount ?? owner.dropped_attributes_count);

function listOfSpan(value: unknown, name: string): unknown[] {
  if (value != null && !Array.isArray(value)) throw new BadSpan(`its ${name} are not a list`);
  return value ?? [];
}

function eventOf(value: unknown): SpanEvent {
  const event = objectIn(value);
  return {
    name: textIn(event.name) ?? '',
    time: timeOf(event.timeUnixNano ?? event.time_unix_nano, "event's time"),
    attributes: attributesOf(event.attributes),
    droppedAttributes: droppedAttributesOf(event),
  };
}

function linkOf(value: unknown): SpanLink {
  const link = objectIn(value);
  return {
    traceId: idOf(link.traceId ?? link.trace_id, 'trace', "link's trace id") ?? '',
    spanId: idOf(link.spanId ?? link.span_id, 'span', "link's span id") ?? '',
    attributes: attributesOf(link.attributes),
    traceState: textIn(link.traceState ?? link.trace_state),
    flags: uint32Of(link.flags),
    droppedAttributes: droppedAttributesOf(link),
  };
}

function spanOf(value: unknown, resource: Resource, scope: InstrumentationScope): Span {
  const span = spanObject(value);
  const status = objectIn(span.status);
  return {
    traceId: required(idOf(span.traceId ?? span.trace_id, 'trace', 'trace id'), 'trace id, or one of all zeros'),
    spanId: required(idOf(span.spanId ?? span.span_id, 'span', 'span id'), 'span id, or one of all zeros'),
    parentId: idOf(span.parentSpanId ?? span.parent_span_id, 'span', 'parent span id'),
    name: textIn(span.name) ?? '',
    kind: kindOf(span.kind),
    start: timeOf(span.startTimeUnixNano ?? span.start_time_unix_nano, 'start time'),
    end: timeOf(span.endTimeUnixNano ?? span.end_time_unix_nano, 'end time'),
    attributes: attributesOf(
      isJsonObject(span.attributes) ? span.attributes : listOfSpan(span.attributes, 'attributes'),
    ),
    events: listOfSpan(span.events, 'events').map(eventOf),
    links: listOfSpan(span.links, 'links').map(linkOf),
    status: statusOf(status.code, status.message),
    resource,
    scope,
    traceState: textIn(span.traceState ?? span.trace_state),
    flags: uint32Of(span.flags),
    droppedAttributes: droppedAttributesOf(span),
    droppedEvents: uint32Of(span.droppedEventsCount ?? span.dropped_events_count),
    droppedLinks: uint32Of(span.droppedLinksCount ?? span.dropped_links_count),
  };
}

/** A resource or a scope. Its schema URL is on the group that holds it. */
function sourceOf(source: JsonObject, group: JsonObject): Resource {
  return {
    attributes: attributesOf(source.attributes),
    schemaUrl: textIn(group.schemaUrl ?? group.schema_url),
    droppedAttributes: droppedAttributesOf(source),
  };
}

function scopeOf(group: JsonObject): InstrumentationScope {
  const scope = objectIn(group.scope ?? group.instrumentationLibrary ?? group.instrumentation_library);
  return { ...sourceOf(scope, group), name: textIn(scope.name) ?? '', version: textIn(scope.version) };
}

function listAt(value: unknown, path: string): unknown[] {
  if (value != null && !Array.isArray(value)) throw new HearsayError('invalid_input', `${path}: must be a list`, path);
  return value ?? [];
}

function groupAt(value: unknown, path: string): JsonObject {
  if (!isJsonObject(value)) throw new HearsayError('invalid_input', `${path}: must be a JSON object`, path);
  return value;
}

type Group = { path: string; spans: unknown[]; resource: Span['resource']; scope: Span['scope'] };

function* spansOfGroups(groups: Group[]): Generator<Span | Skipped> {
  for (const { path, spans, resource, scope } of groups) {
    for (const [index, span] of spans.entries()) {
      const where = (): string => `${path}.spans[${index}]`;
      yield spanOrSkipped(where, () => spanOf(span, resource, scope));
    }
  }
}

/** Reads a list of `ResourceSpans`, which the file holds under the name `field`. Its shape is checked at once, and each span in its turn. */
export function spansOfResources(resources: unknown, field: string): Iterable<Span | Skipped> {
  const groups: Group[] = [];
  for (const [outer, item] of listAt(resources, field).entries()) {
    const group = groupAt(item, `${field}[${outer}]`);
    const resource = sourceOf(objectIn(group.resource), group);
    const scopes =
      group.scopeSpans ?? group.scope_spans ?? group.instrumentationLibrarySpans ?? group.instrumentation_library_spans;
    for (const [inner, scoped] of listAt(scopes, `${field}[${outer}].scopeSpans`).entries()) {
      const path = `${field}[${outer}].scopeSpans[${inner}]`;
      const scopeGroup = groupAt(scoped, path);
      const spans = listAt(scopeGroup.spans, `${path}.spans`);
      if (spans.length > 0) groups.push({ path, spans, resource, scope: scopeOf(scopeGroup) });
    }
  }
  return spansOfGroups(groups);
}

const resourcesIn = (request: JsonObject): unknown => request.resourceSpans ?? request.resource_spans;

/** Reads an `ExportTraceServiceRequest`. A bad span costs only itself; a request of another shape is thrown out whole. */
export function spansOfOtlpJson(value: unknown): Iterable<Span | Skipped> {
  if (!isJsonObject(value))
    throw new HearsayError('invalid_input', 'An OTLP request must be a JSON object with "resourceSpans".');
  return spansOfResources(resourcesIn(value), 'resourceSpans');
}

/** Version 3 of Jaeger's API wraps the same thing in `result`. */
const unwrap = (value: unknown): JsonObject =>
  resourcesIn(objectIn(value)) === undefined ? objectIn(objectIn(value).result) : objectIn(value);

export const otlpJson: TraceFormat = {
  format: 'otlp-json',
  description: 'OTLP JSON and JSON Lines',
  recognises: (value) => resourcesIn(unwrap(value)) !== undefined,
  spansOf: (value) => spansOfOtlpJson(unwrap(value)),
};
