// What a leaf says of a log entry. Text that may have to be erased is in it only as a salted hash.
import { z } from 'zod';
import { HASH_PATTERN, type Hash, hashLeaf, sha256 } from './merkle.ts';

export const hashSchema = z.string().regex(HASH_PATTERN, 'must be 32 bytes in base64');
const count = z.int().nonnegative();
const placed = { log: z.string(), position: count };
const inTask = { ...placed, task: z.string(), seq: count, at: z.string() };

export const entrySchema = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('event'),
    ...inTask,
    id: z.string(),
    type: z.string(),
    place: z.string(),
    sentBy: z.string(),
    viaAgentKey: z.boolean(),
    settingsVersion: count,
    eventHash: hashSchema,
    decisionHash: hashSchema.nullable(),
  }),
  z.strictObject({ kind: z.literal('decision'), ...inTask, id: z.string(), decisionHash: hashSchema.nullable() }),
  z.strictObject({ kind: z.literal('withdrawal'), ...inTask, id: z.string(), eventSeq: count }),
  z.strictObject({
    kind: z.literal('administration'),
    ...placed,
    at: z.string(),
    settingsVersion: count,
    type: z.string(),
    name: z.string(),
    actorHash: hashSchema,
    valueHash: hashSchema,
  }),
  // The row was gone before the tree reached it. The tree goes on, and never verifies again.
  z.strictObject({ kind: z.literal('missing'), ...placed }),
]);
export type Entry = z.infer<typeof entrySchema>;

/** Each is committed to by the entry's field of the same name and `Hash`. */
export const CONTENT_NAMES = ['event', 'decision', 'actor', 'value'] as const;
export type Content = { [Name in (typeof CONTENT_NAMES)[number]]?: Buffer };

/** An entry with what its hashes stand for. An erased one has no salt, and its content is what the erasure left. */
export type OpenedEntry = {
  entry: Entry;
  content: Content;
  salt?: Buffer;
  /** The settings version of the erasure. */
  erasedBy?: number;
};

export const SALT_BYTES = 16;

const FIELD_ORDER = [...new Set(entrySchema.options.flatMap(({ shape }) => Object.keys(shape)))].sort();

/** The entry's RFC 8785 form. An entry is flat, so this is several times as fast as a general canonicaliser. */
export function leafOf(entry: Entry): string {
  return JSON.stringify(entry, FIELD_ORDER);
}

export function hashEntry(entry: Entry): Hash {
  return hashLeaf(leafOf(entry));
}

export function hashContent(salt: Buffer | undefined, bytes: Buffer): Hash {
  return sha256(salt ? Buffer.concat([salt, bytes]) : bytes);
}

export function describeEntry(entry: Entry): string {
  const at = `entry ${entry.position}`;
  if (entry.kind === 'missing') return at;
  if (entry.kind === 'administration') return `${at} (administration: ${entry.type} ${JSON.stringify(entry.name)})`;
  const what = { event: 'event', decision: 'decision on', withdrawal: 'withdrawal of' }[entry.kind];
  return `${at} (${what} "${entry.id}" in task ${JSON.stringify(entry.task)})`;
}
