// The stored form of a chunk of spans: JSON, without what is empty, and with each resource and scope once.
import type { InstrumentationScope, Resource, Span, SpanEvent } from '../../protocol/span.ts';

type StoredSpan = Omit<Span, 'traceId' | 'start' | 'end' | 'events' | 'links' | 'status' | 'resource' | 'scope'> & {
  start: string;
  end: string;
  events?: (Omit<SpanEvent, 'time'> & { time: string })[];
  links?: Span['links'];
  status?: Span['status'];
  /** Places in the chunk's `origins`. */
  resource: number;
  scope: number;
};
type StoredChunk = { origins: (Resource | InstrumentationScope)[]; spans: StoredSpan[] };

function toStored(span: Span, resource: number, scope: number): StoredSpan {
  const { spanId, parentId, name, kind, attributes, events, links, status, traceState, flags } = span;
  const { droppedAttributes, droppedEvents, droppedLinks } = span;
  return {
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
    resource,
    scope,
    traceState,
    flags,
    droppedAttributes,
    droppedEvents,
    droppedLinks,
  };
}

export function encodeChunk(spans: readonly Span[]): Buffer {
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
  const stored = spans.map((span) => toStored(span, placeOf(span.resource), placeOf(span.scope)));
  return Buffer.from(JSON.stringify({ origins, spans: stored } satisfies StoredChunk));
}

export function decodeChunk(traceId: string, body: Buffer): Span[] {
  const { origins, spans }: StoredChunk = JSON.parse(body.toString());
  return spans.map((span) => ({
    ...span,
    traceId,
    start: BigInt(span.start),
    end: BigInt(span.end),
    events: span.events?.map((event) => ({ ...event, time: BigInt(event.time) })) ?? [],
    links: span.links ?? [],
    status: span.status ?? { code: 'unset' },
    resource: origins[span.resource] as Resource,
    scope: origins[span.scope] as InstrumentationScope,
  }));
}
