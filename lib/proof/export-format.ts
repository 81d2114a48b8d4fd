// The lines of an export. Each has exactly one spelling, and a reader writes what it parsed and compares, so a line can
// hold nothing that goes unchecked: no second key of the same name, no field of its own.
import { z } from 'zod';
import { parseInput } from '../protocol/errors.ts';
import { endOfContainer } from '../protocol/json-text.ts';
import { canonicalJson } from '../protocol/json-value.ts';
import { Breach } from './breach.ts';
import type { LogSigner } from './checkpoint.ts';
import { CONTENT_NAMES, type Content, entrySchema, hashSchema, leafOf } from './entry.ts';
import type { ProvedEntry } from './log-verifier.ts';

export const FORMAT = 'hearsay-export/1';

export const headerSchema = z.strictObject({
  format: z.literal(FORMAT),
  exportedAt: z.string(),
  key: z.string(),
  checkpoint: z.string(),
  task: z.string().nullable(),
  entries: z.int().positive(),
  since: z.strictObject({ size: z.int(), proof: z.array(hashSchema) }).nullable(),
  signature: z.string(),
});
export type Header = z.infer<typeof headerSchema>;

/** It does not end in a newline, so it can never pass for the text of a checkpoint. */
export function signedPartOf(header: Omit<Header, 'signature'>): string {
  return `${FORMAT}\n${canonicalJson({ ...header, signature: undefined })}`;
}

export function writeHeader(fields: Omit<Header, 'format' | 'key' | 'signature'>, signer: LogSigner): Buffer {
  const header = { ...fields, format: FORMAT, key: signer.key.text } as const;
  return Buffer.from(canonicalJson({ ...header, signature: signer.sign(signedPartOf(header)).toString('base64') }));
}

/** An erasure made while the export was being written comes with a later checkpoint, and the proof that it extends the export's. */
const aheadSchema = z.union([z.literal(true), z.strictObject({ checkpoint: z.string(), proof: z.array(hashSchema) })]);

export type Line = ProvedEntry & { ahead?: z.infer<typeof aheadSchema> };

const fieldsSchema = z.object({
  ahead: aheadSchema.optional(),
  entry: entrySchema,
  salt: z.string().optional(),
  erasedBy: z.int().optional(),
  proof: z.array(hashSchema),
});

const [QUOTE, COLON, OPEN, CLOSE] = Buffer.from('":{}');

/** An object on one line goes in as it is, so that it can be read. Anything else goes in as a string. */
function writeContent(bytes: Buffer): Buffer {
  const isInline = bytes[0] === OPEN && bytes.at(-1) === CLOSE && !bytes.includes(0x0a) && !bytes.includes(0x0d);
  return isInline ? bytes : Buffer.from(JSON.stringify(bytes.toString()));
}

export function writeLine({ ahead, entry, content, salt, erasedBy, proof }: Line): Buffer {
  const parts: Buffer[] = [Buffer.from(`{${ahead ? `"ahead":${canonicalJson(ahead)},` : ''}"entry":${leafOf(entry)}`)];
  for (const name of CONTENT_NAMES) {
    const bytes = content[name];
    if (bytes) parts.push(Buffer.from(`,"${name}":`), writeContent(bytes));
  }
  parts.push(Buffer.from(`,${JSON.stringify({ salt: salt?.toString('base64'), erasedBy, proof }).slice(1)}`));
  return Buffer.concat(parts);
}

/** Each member of an object, with its value still in bytes. */
function membersOf(line: Buffer): [string, Buffer][] {
  const edges = [0];
  if (endOfContainer(line, 0, (comma) => edges.push(comma)) !== line.length)
    throw new Breach('it is not one whole JSON object');
  return edges.map((edge, index) => {
    const member = line.subarray(edge + 1, edges[index + 1] ?? -1);
    const colon = member.indexOf(COLON as number);
    return [member.toString('utf8', 1, colon - 1), member.subarray(colon + 1)];
  });
}

/** Throws, with the cause, unless these are the very bytes that `writeLine` gives. */
export function readLine(bytes: Buffer): Line {
  const content: Content = {};
  const fields: Record<string, unknown> = {};
  for (const [name, value] of membersOf(bytes)) {
    const contentName = CONTENT_NAMES.find((known) => known === name);
    if (contentName) content[contentName] = value[0] === QUOTE ? Buffer.from(JSON.parse(value.toString())) : value;
    else if (Object.hasOwn(fieldsSchema.shape, name)) fields[name] = JSON.parse(value.toString());
  }
  const { salt, ...parsed } = parseInput(fieldsSchema, fields);
  const line = { ...parsed, content, salt: salt === undefined ? undefined : Buffer.from(salt, 'base64') };
  if (writeLine(line).equals(bytes)) return line;
  throw new Breach('it has a field that is added, repeated or moved, or a tool has formatted it anew');
}
