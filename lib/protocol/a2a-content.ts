// An A2A message as the guard reads it. This works on the JSON of A2A 0.3 and 1.0, and needs no A2A library.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { askSchema, claimSchema, type EventOf } from './events.ts';
import { evidenceSchema, isJsonObject, type JsonObject, nameSchema } from './fields.ts';
import { canonicalJson } from './json-value.ts';

type Message = EventOf<'message'>;
type Envelope = Pick<Message, 'text' | 'claim' | 'ask' | 'evidence'>;

export const EXTENSION_URI = 'urn:hearsay:a2a:envelope:v1';

export const EXTENSION = {
  uri: EXTENSION_URI,
  description: 'Messages are guarded. State a claim, an ask and evidence in the metadata, under this URI.',
  required: false,
} as const;

/** Ids have to stay outside the quotation, so they get no room for prose. */
export const a2aIdSchema = z.string().regex(/^[!-~]{0,128}$/, 'must be at most 128 ASCII characters, with no spaces');

/** What a peer wrote, in a message or an artifact. */
export type Content = { id: string; parts: JsonObject[]; metadata?: JsonObject };

/** `from` is only whose signature this is said to be. */
const extensionSchema = z.object({
  claim: claimSchema.optional(),
  ask: askSchema.optional(),
  evidence: z.array(evidenceSchema).max(20).optional(),
  from: nameSchema.optional(),
  signature: z.string().optional(),
});

export type Reading = { envelope: Envelope; from?: string; signature?: string };

/** A2A 1.0's name for each field that 0.3, or protobuf's JSON, spells otherwise. */
const FIELD_NAMES = new Map([
  ...['bytes', 'fileWithBytes', 'file_with_bytes'].map((name) => [name, 'raw'] as const),
  ...['uri', 'fileWithUri', 'file_with_uri'].map((name) => [name, 'url'] as const),
  ...['mimeType', 'mime_type', 'media_type'].map((name) => [name, 'mediaType'] as const),
  ['name', 'filename'],
]);

const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || value === '' || (isJsonObject(value) && Object.keys(value).length === 0);

/** The same part reads the same in every version, so that a signature survives translation. */
function inOneSpelling({ kind: _, file, ...part }: JsonObject): JsonObject {
  const fields = new Map<string, unknown>();
  for (const [key, value] of [...Object.entries(part), ...Object.entries(isJsonObject(file) ? file : { file })]) {
    const name = FIELD_NAMES.get(key) ?? key;
    if (!isEmpty(value)) fields.set(fields.has(name) ? `file.${key}` : name, value);
  }
  return Object.fromEntries(fields);
}

function describeBytes(base64: string, mediaType: unknown): JsonObject {
  const bytes = Buffer.from(base64, 'base64');
  const isText = typeof mediaType === 'string' && /^(text\/|application\/json)/i.test(mediaType);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  return { size: bytes.length, sha256, text: isText ? bytes.toString() : undefined };
}

function partAsText(part: JsonObject): string {
  const fields = inOneSpelling(part);
  const { text = '', mediaType, ...others } = fields;
  if (typeof text === 'string' && isEmpty(others)) return text;
  const { raw } = fields;
  return canonicalJson(typeof raw === 'string' ? { ...fields, raw: describeBytes(raw, mediaType) } : fields);
}

/** Adds metadata to a message's text, as a line of JSON. */
export function withMetadata(text: string, metadata: JsonObject | undefined): string {
  return isEmpty(metadata) ? text : `${text}\n${canonicalJson({ metadata })}`;
}

/** Every part and all metadata become the text. A malformed envelope is metadata like any other, and gives no grounds. */
export function readContent({ parts, metadata = {} }: Content): Reading {
  const { [EXTENSION_URI]: extension, ...others } = metadata;
  const stated = extensionSchema.safeParse(extension).data;
  const { from, signature, ...envelope } = stated ?? {};
  const text = withMetadata(parts.map(partAsText).join('\n'), stated ? others : metadata);
  return { envelope: { ...envelope, text }, from, signature };
}

/** The event that a signature covers. Its id has a prefix, so that a peer cannot take the id of another kind of event. */
export function eventToSign(
  { id }: Content,
  envelope: Envelope,
  address: Pick<Message, 'task' | 'from' | 'to'>,
): Message {
  return { ...envelope, ...address, type: 'message', id: `a2a-${id}` };
}
