// The stored form of a chunk of spans: a line of JSON that lists them, then each span's bytes. A span that came in OTLP's
// protobuf stays so. Any other is JSON, without what is empty, since protobuf cannot hold every format's ids and values.
import { decodeSpan } from '../../protocol/otlp/decode.ts';
import type { InstrumentationScope, Resource, Span, SpanEvent } from '../../protocol/span.ts';

/** `resource` and `scope` are places in the header's `origins`. */
type Entry = [encoding: 'otlp' | 'json', bytes: number, resource: number, scope: number];
type Header = { origins: (Resource | InstrumentationScope)[]; spans: Entry[] };

type JsonSpan = Omit<Span, 'traceId' | 'start' | 'end' | 'events' | 'links' | 'status' | 'resource' | 'scope'> & {
  start: string;
  end: string;
  events?: (Omit<SpanEvent, 'time'> & { time: string })[];
  links?: Span['links'];
  status?: Span['status'];
};

function toJson(span: Span): Buffer {
  const { spanId, parentId, name, kind, attributes, events, links, status, traceState, flags } = span;
  const { droppedAttributes, droppedEvents, droppedLinks } = span;
  const stored: JsonSpan = {
    spanId,
    parentId,
    name,
    kind,
    start: String(span.start),
    end: String(span.end),
    attributes,
    events: events.length > 0 ? events.map((event) => ({ ...event, time: String(event.time) })) : undefined,
    links: links.length > 0 ? links : undefined,
    status: status.code !== 'unset' || status.message ? status : undefined,
    traceState,
    flags,
    droppedAttributes,
    droppedEvents,
    droppedLinks,
  };
  return Buffer.from(JSON.stringify(stored));
}

function fromJson(bytes: Buffer, traceId: string, resource: Resource, scope: InstrumentationScope): Span {
  const span: JsonSpan = JSON.parse(bytes.toString());
  return Object.assign(span, {
    traceId,
    start: BigInt(span.start),
    end: BigInt(span.end),
    events: span.events?.map((event) => ({ ...event, time: BigInt(event.time) })) ?? [],
    links: span.links ?? [],
    status: span.status ?? { code: 'unset' as const },
    resource,
    scope,
  });
}

/** The chunk, in parts that are to be joined. */
export function encodeChunk(spans: readonly Span[]): Buffer[] {
  const origins: Resource[] = [];
  const places = new Map<Resource | string, number>();
  const placeOf = (origin: Resource): number => {
    let place = places.get(origin);
    if (place === undefined) {
      // Some formats repeat the resource in every span.
      const text = JSON.stringify(origin);
      place = places.get(text) ?? origins.push(origin) - 1;
      places.set(origin, place).set(text, place);
    }
    return place;
  };
  const parts = spans.map((span) => span.otlp ?? toJson(span));
  const entries = spans.map(
    ({ otlp, resource, scope }, index): Entry => [
      otlp ? 'otlp' : 'json',
      (parts[index] as Buffer).length,
      placeOf(resource),
      placeOf(scope),
    ],
  );
  return [Buffer.from(`${JSON.stringify({ origins, spans: entries } satisfies Header)}\n`), ...parts];
}

/** The spans at the places from `from` up to `to`. The others are not decoded. */
export function decodeChunk(traceId: string, body: Buffer, from = 0, to = Infinity): Span[] {
  let end = body.indexOf('\n') + 1;
  const { origins, spans }: Header = JSON.parse(body.toString('utf8', 0, end));
  return spans.flatMap(([encoding, length, resourceAt, scopeAt], place) => {
    end += length;
    if (place < from || place >= to) return [];
    const bytes = body.subarray(end - length, end);
    const [resource, scope] = [origins[resourceAt] as Resource, origins[scopeAt] as InstrumentationScope];
    return encoding === 'otlp' ? decodeSpan(bytes, resource, scope) : fromJson(bytes, traceId, resource, scope);
  });
}
