// From OTLP's protobuf to spans as Hearsay holds them.
import protobuf from 'protobufjs';
import { HearsayError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import {
  type Attributes,
  type InstrumentationScope,
  type Resource,
  SPAN_KINDS,
  type Span,
  STATUS_CODES,
} from '../span.ts';
import {
  type Attributed,
  type Int64,
  otlpMessages,
  type Pair,
  type Request,
  type Value,
  type WireSpan,
} from './messages.ts';

/** A span with fewer is mostly empty fields, and the size of its bytes would not bound the memory that reading them takes. */
const BYTES_A_FIELD = 6;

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
const isSet = (id: Buffer): boolean => id.some((byte) => byte !== 0);
const isId = (bytes: Buffer, length: number): boolean => bytes.length === length && isSet(bytes);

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
  const attributes: Attributes = {};
  for (const { key, value } of pairs) {
    // Assigning to this name would set the prototype. `Object.fromEntries` does not, but takes several times as long.
    if (key === '__proto__') return Object.fromEntries(pairs.map((pair) => [pair.key, toValue(pair.value)]));
    attributes[key] = toValue(value);
  }
  return attributes;
}

export function toResource(source: Attributed | null, schemaUrl: string): Resource {
  return {
    attributes: toAttributes(source?.attributes),
    schemaUrl: schemaUrl || undefined,
    droppedAttributes: source?.droppedAttributes || undefined,
  };
}

function toSpan(span: WireSpan, resource: Resource, scope: InstrumentationScope, otlp: Buffer | undefined): Span {
  return {
    traceId: hex(span.traceId),
    spanId: hex(span.spanId),
    parentId: isSet(span.parentId) ? hex(span.parentId) : undefined,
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
    otlp,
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

/** Leaves each span as bytes. `fields` is how many were decoded. */
export function decodeRequest(bytes: Buffer): Request & { fields: number } {
  const reader = new CountingReader(bytes);
  const { resourceSpans } = decode<Request>('request', reader);
  return { resourceSpans, fields: reader.fields };
}

/** With `keepBytes`, the span carries them, so that they can be stored as they are. */
export function decodeSpan(bytes: Buffer, resource: Resource, scope: InstrumentationScope, keepBytes = false): Span {
  const reader = new CountingReader(bytes);
  const span = decode<WireSpan>('span', reader);
  if (!isId(span.traceId, 16) || !isId(span.spanId, 8))
    throw new HearsayError('invalid_input', 'A trace id is 16 bytes and a span id 8, and neither may be all zeros.');
  if (span.parentId.length > 0 && span.parentId.length !== 8)
    throw new HearsayError('invalid_input', 'A parent span id is 8 bytes, or empty.');
  return toSpan(span, resource, scope, keepBytes && bytes.length >= BYTES_A_FIELD * reader.fields ? bytes : undefined);
}
