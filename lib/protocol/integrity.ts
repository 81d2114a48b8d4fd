// What the integrity routes answer.
import { z } from 'zod';

/** A webhook gets a checkpoint this often at most, and only if the log has grown. */
export const CHECKPOINT_MINUTES = 10;

const hashes = z.array(z.string()).describe('SHA-256 hashes in base64, in the order of RFC 9162.');

export const checkpointSchema = z
  .object({
    checkpoint: z.string().describe('A signed note, in the format of c2sp.org/tlog-checkpoint.'),
    key: z.string().describe('The public key that signed it, as a verifier key of c2sp.org/signed-note.'),
    size: z.int().describe('How many entries it covers.'),
    root: z.string(),
  })
  .meta({ id: 'Checkpoint' });

export const inclusionSchema = z.object({
  position: z.int(),
  size: z.int(),
  leaf: z.string().describe("The entry's canonical JSON. Its hash is SHA-256 of a zero byte and this."),
  proof: hashes,
});
export type Inclusion = z.infer<typeof inclusionSchema>;

export const consistencySchema = z.object({ from: z.int(), to: z.int(), proof: hashes });
export type Consistency = z.infer<typeof consistencySchema>;

const checkProgressSchema = z.object({
  stage: z.enum(['waiting', 'entries', 'tasks', 'index']),
  done: z.int(),
  total: z.int(),
});
export type CheckProgress = z.infer<typeof checkProgressSchema>;

const checkResultSchema = z
  .object({
    startedAt: z.string(),
    finishedAt: z.string(),
    breach: z.string().nullable().describe('The first thing that it found wrong. Null if the check passed.'),
    head: z.object({ origin: z.string(), size: z.int(), root: z.string() }).nullable(),
    entries: z.int(),
    erased: z.int(),
    tasks: z.int().describe('The tasks that were derived again and compared.'),
  })
  .meta({ id: 'CheckResult' });
export type CheckResult = z.infer<typeof checkResultSchema>;

export const integritySchema = z.object({
  key: z.string().describe("This server's public key for the log."),
  checkpoints: z
    .array(checkpointSchema.extend({ signedAt: z.string(), sentAt: z.string().nullable() }))
    .describe('The latest that each key has signed, latest first.'),
  uncovered: z.int().describe('How many entries no checkpoint covers yet.'),
  refusal: z.string().nullable().describe('Why the server will sign no more checkpoints, if it will not.'),
  running: checkProgressSchema.nullable(),
  lastCheck: checkResultSchema.nullable(),
});
export type Integrity = z.infer<typeof integritySchema>;
