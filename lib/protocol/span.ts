// A span as Hearsay holds it, whichever format it came in. It has all that OTLP can say of one.

/** JSON values: bytes are base64, and an integer past 2^53 is held as `json-value.ts` holds it. */
export type Attributes = Record<string, unknown>;

export type SpanEvent = { name: string; time: bigint; attributes: Attributes; droppedAttributes?: number };

export type SpanLink = {
  traceId: string;
  spanId: string;
  attributes: Attributes;
  traceState?: string;
  flags?: number;
  droppedAttributes?: number;
};

/** In the order of OTLP's numbers. */
export const SPAN_KINDS = ['unspecified', 'internal', 'server', 'client', 'producer', 'consumer'] as const;
export const STATUS_CODES = ['unset', 'ok', 'error'] as const;

/** Spans that share a resource or a scope should share the object, which is then stored once. */
export type Resource = { attributes: Attributes; schemaUrl?: string; droppedAttributes?: number };
export type InstrumentationScope = Resource & { name: string; version?: string };

export type Span = {
  /** Ids are lower-case hex where the source's are bytes or hex, and otherwise as the source wrote them. */
  traceId: string;
  spanId: string;
  parentId?: string;
  name: string;
  kind: (typeof SPAN_KINDS)[number];
  /** Nanoseconds since the epoch. */
  start: bigint;
  end: bigint;
  attributes: Attributes;
  events: SpanEvent[];
  links: SpanLink[];
  status: { code: (typeof STATUS_CODES)[number]; message?: string };
  resource: Resource;
  scope: InstrumentationScope;
  traceState?: string;
  flags?: number;
  droppedAttributes?: number;
  droppedEvents?: number;
  droppedLinks?: number;
  /** The span in OTLP's protobuf, where it came that way. Storing these bytes spares encoding it again. */
  otlp?: Buffer;
};

/** What an import says of a run, where its file does not. */
export type Cast = { principal?: string; planner?: string };

/** A part of the input that gave nothing. `where` finds it again, such as `line 7` or `resourceSpans[0].scopeSpans[1].spans[4]`. */
export type Skipped = { where: string; reason: string };

/** The `meta` of an event that was mapped from spans. `missingText` names the setting that would have recorded its text. */
export type SpanMeta = { trace: string; span: string; missingText?: string };

/** Any sender can write `meta`, so it names a span only if it has this shape. */
export function spanMetaOf(event: object): SpanMeta | undefined {
  const { trace, span, missingText } = (('meta' in event && event.meta) || {}) as Record<string, unknown>;
  if (typeof trace !== 'string' || typeof span !== 'string') return undefined;
  return { trace, span, ...(typeof missingText === 'string' && { missingText }) };
}
