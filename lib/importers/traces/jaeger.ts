// The JSON of Jaeger's UI and HTTP API. Jaeger keeps OpenTelemetry's kind, status and scope in tags.
import type { JsonObject } from '../../protocol/fields.ts';
import type { Attributes, InstrumentationScope, Resource, Skipped, Span, SpanEvent } from '../../protocol/span.ts';
import { kindOf, listIn, looseId, objectIn, required, setAttribute, spanObject, statusOf, textIn } from './fields.ts';
import { countOf, UNIT } from './times.ts';
import { spanOrSkipped, type TraceFormat } from './trace-format.ts';

function tagsOf(tags: unknown): Attributes {
  const attributes: Attributes = {};
  for (const { key, value = null } of listIn(tags).map(objectIn))
    if (typeof key === 'string') setAttribute(attributes, key, value);
  return attributes;
}

/** Jaeger may leave out an id's leading zeros. */
function idOf(value: unknown, digits: number): string | undefined {
  const id = looseId(value);
  return id && /^[\da-f]+$/i.test(id) ? id.toLowerCase().padStart(digits, '0') : id;
}

function resourceOf(value: unknown): Resource {
  const { serviceName, tags } = objectIn(value);
  return { attributes: { ...(serviceName !== undefined && { 'service.name': serviceName }), ...tagsOf(tags) } };
}

function eventOf({ timestamp, fields }: JsonObject): SpanEvent {
  const { event, ...attributes } = tagsOf(fields);
  return { name: textIn(event) ?? '', time: countOf(timestamp ?? 0, UNIT.microseconds, "log's time"), attributes };
}

type Shared = { resources: Map<unknown, Resource>; scopes: Map<string, InstrumentationScope> };

function scopeOf(tags: Attributes, { scopes }: Shared): InstrumentationScope {
  const name = textIn(tags['otel.scope.name'] ?? tags['otel.library.name']) ?? '';
  const version = textIn(tags['otel.scope.version'] ?? tags['otel.library.version']);
  const key = JSON.stringify([name, version]);
  const scope = scopes.get(key) ?? { name, version, attributes: {} };
  scopes.set(key, scope);
  return scope;
}

function spanOf(span: JsonObject, shared: Shared): Span {
  const traceId = required(idOf(span.traceID, 32), 'traceID');
  const tags = tagsOf(span.tags);
  const references = listIn(span.references)
    .map(objectIn)
    .map(({ refType = 'CHILD_OF', traceID, spanID }) => ({
      traceId: idOf(traceID, 32) ?? traceId,
      spanId: idOf(spanID, 16) ?? '',
      attributes: { 'opentracing.ref_type': refType === 'CHILD_OF' ? 'child_of' : 'follows_from' },
    }));
  const within = references.filter((reference) => reference.traceId === traceId && reference.spanId);
  const parent = within.find(({ attributes }) => attributes['opentracing.ref_type'] === 'child_of') ?? within[0];
  const start = countOf(span.startTime, UNIT.microseconds, 'startTime');
  const failed = tags.error === true || tags.error === 'true';
  return {
    traceId,
    spanId: required(idOf(span.spanID, 16), 'spanID'),
    parentId: parent?.spanId ?? idOf(span.parentSpanID, 16),
    name: textIn(span.operationName) ?? '',
    kind: kindOf(tags['span.kind']),
    start,
    end: start + countOf(span.duration ?? 0, UNIT.microseconds, 'duration'),
    attributes: tags,
    events: listIn(span.logs).map(objectIn).map(eventOf),
    links: references.filter((reference) => reference !== parent),
    status: statusOf(failed ? 'error' : tags['otel.status_code'], tags['otel.status_description']),
    resource: shared.resources.get(span.processID) ?? resourceOf(span.process),
    scope: scopeOf(tags, shared),
  };
}

function* spansOfTrace(value: unknown, path: string): Iterable<Span | Skipped> {
  const { spans, processes } = objectIn(value);
  if (!Array.isArray(spans)) yield { where: `${path}spans`, reason: 'it is not a list of spans' };
  const resources = Object.entries(objectIn(processes)).map(([id, process]) => [id, resourceOf(process)] as const);
  const shared: Shared = { resources: new Map(resources), scopes: new Map() };
  for (const [index, span] of listIn(spans).entries()) {
    const where = (): string => `${path}spans[${index}]`;
    yield spanOrSkipped(where, () => spanOf(spanObject(span), shared));
  }
}

const isTrace = (value: unknown): boolean => listIn(objectIn(value).spans).some((span) => 'spanID' in objectIn(span));

export const jaeger: TraceFormat = {
  format: 'jaeger',
  description: 'Jaeger exports',
  recognises: (value) => isTrace(value) || listIn(objectIn(value).data).some(isTrace),
  *spansOf(value) {
    const { data } = objectIn(value);
    if (!Array.isArray(data)) return yield* spansOfTrace(value, '');
    for (const [index, trace] of data.entries()) yield* spansOfTrace(trace, `data[${index}].`);
  },
};
