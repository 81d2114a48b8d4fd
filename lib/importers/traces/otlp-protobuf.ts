import protobuf from 'protobufjs';
import { HearsayError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import {
  type Attributes,
  type InstrumentationScope,
  type Resource,
  type Skipped,
  SPAN_KINDS,
  type Span,
  STATUS_CODES,
} from '../../protocol/span.ts';
import {
  type Attributed,
  type Int64,
  otlpMessages,
  type Pair,
  type Request,
  type Value,
  type WireSpan,
} from './otlp-messages.ts';

/** A field of two bytes can decode to hundreds, so the size of a request does not bound its memory. */
class CountingReader extends protobuf.BufferReader {
  fields = 0;

  override tag(): number {
    if (++this.fields > LIMITS.protobufFields)
      throw new HearsayError(
        'too_large',
        `It has more than the limit of ${LIMITS.protobufFields.toLocaleString('en')} protobuf fields.`,
      );
    return super.tag();
  }
}

const unsigned = ({ low, high }: Int64): bigint => (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
/** An absent `bytes` field is an empty array, and not a Buffer. */
const hex = (bytes: Buffer): string => (bytes.length > 0 ? bytes.toString('hex') : '');
const isId = (bytes: Buffer, length: number): boolean => bytes.length === length && bytes.some((byte) => byte !== 0);

function toValue(value: Value | null): unknown {
  if (!value) return null;
  if (Object.hasOwn(value, 'text')) return value.text;
  if (Object.hasOwn(value, 'integer')) {
    const integer = BigInt.asIntN(64, unsigned(value.integer));
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : { $number: String(integer) };
  }
  if (Object.hasOwn(value, 'flag')) return value.flag;
  if (Object.hasOwn(value, 'real')) return Number.isFinite(value.real) ? value.real : String(value.real);
  if (Object.hasOwn(value, 'data')) return value.data.toString('base64');
  return value.list?.values.map(toValue) ?? (value.pairs && toAttributes(value.pairs.values));
}

function toAttributes(pairs: Pair[] = []): Attributes {
  return Object.fromEntries(pairs.map(({ key, value }) => [key, toValue(value)]));
}

function toResource(source: Attributed | null, schemaUrl: string): Resource {
  return {
    attributes: toAttributes(source?.attributes),
    schemaUrl: schemaUrl || undefined,
    droppedAttributes: source?.droppedAttributes || undefined,
  };
}

function toSpan(span: WireSpan, resource: Resource, scope: InstrumentationScope): Span {
  return {
    traceId: hex(span.traceId),
    spanId: hex(span.spanId),
    parentId: span.parentId.some((byte) => byte !== 0) ? hex(span.parentId) : undefined,
    name: span.name,
    kind: SPAN_KINDS[span.kind] ?? 'unspecified',
    start: unsigned(span.start),
    end: unsigned(span.end),
    attributes: toAttributes(span.attributes),
    events: span.events.map((event) => ({
      name: event.name,
      time: unsigned(event.time),
      attributes: toAttributes(event.attributes),
      droppedAttributes: event.droppedAttributes || undefined,
    })),
    links: span.links.map((link) => ({
      traceId: hex(link.traceId),
      spanId: hex(link.spanId),
      attributes: toAttributes(link.attributes),
      traceState: link.traceState || undefined,
      flags: link.flags || undefined,
      droppedAttributes: link.droppedAttributes || undefined,
    })),
    status: { code: STATUS_CODES[span.status?.code ?? 0] ?? 'unset', message: span.status?.message || undefined },
    resource,
    scope,
    traceState: span.traceState || undefined,
    flags: span.flags || undefined,
    droppedAttributes: span.droppedAttributes || undefined,
    droppedEvents: span.droppedEvents || undefined,
    droppedLinks: span.droppedLinks || undefined,
  };
}

function decode<Message>(type: 'request' | 'span', reader: CountingReader): Message {
  try {
    return otlpMessages[type].decode(reader) as Message;
  } catch (error) {
    if (error instanceof HearsayError) throw error;
    throw new HearsayError('invalid_input', `The ${type} is not OTLP in protobuf: ${(error as Error).message}.`);
  }
}

/** Returns the span, or what is wrong with it. */
function readSpan(bytes: Buffer, resource: Resource, scope: InstrumentationScope): Span | string {
  try {
    const span = decode<WireSpan>('span', new CountingReader(bytes));
    if (!isId(span.traceId, 16) || !isId(span.spanId, 8))
      return 'A trace id is 16 bytes and a span id 8, and neither may be all zeros.';
    if (span.parentId.length > 0 && span.parentId.length !== 8) return 'A parent span id is 8 bytes, or empty.';
    return toSpan(span, resource, scope);
  } catch (error) {
    return (error as HearsayError).message;
  }
}

/** Reads an `ExportTraceServiceRequest`. A bad span costs only itself. `onOutline` is told how many fields stay decoded meanwhile. */
export function* spansOfOtlpProtobuf(bytes: Buffer, onOutline?: (fields: number) => void): Generator<Span | Skipped> {
  const reader = new CountingReader(bytes);
  const { resourceSpans } = decode<Request>('request', reader);
  onOutline?.(reader.fields);
  for (const [group, { resource: source, scopeSpans, schemaUrl }] of resourceSpans.entries()) {
    const resource = toResource(source, schemaUrl);
    for (const [part, { scope: library, spans, schemaUrl: scopeSchema }] of scopeSpans.entries()) {
      const scope = {
        ...toResource(library, scopeSchema),
        name: library?.name ?? '',
        version: library?.version || undefined,
      };
      for (const [index, encoded] of spans.entries()) {
        const span = readSpan(encoded, resource, scope);
        yield typeof span === 'string'
          ? { where: `resourceSpans[${group}].scopeSpans[${part}].spans[${index}]`, reason: span }
          : span;
      }
    }
  }
}
