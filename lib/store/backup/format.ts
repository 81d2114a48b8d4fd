// A backup is JSON Lines: a header, each table's columns and then its rows, the sequences, and a hash of all that.
// Every value is in Postgres's text form, which each version reads back.
import { z } from 'zod';

export const BACKUP_FORMAT = 'hearsay-backup/1';

export const backupHeaderSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string(), finished: z.boolean() })),
  signingKey: z.string().nullable(),
});
export type BackupHeader = z.infer<typeof backupHeaderSchema>;

export type Row = (string | null)[];

export const sectionSchema = z.union([
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequence: z.string(), value: z.string() }),
  z.object({ sha256: z.string() }),
]);

/** A read or a write ends at whichever comes first. */
export const BATCH = { rows: 2000, bytes: 4 * 1024 * 1024 } as const;

/** So that the text of a value does not depend on the server's or the role's settings. */
export const TEXT_SETTINGS = `SET LOCAL DateStyle = 'ISO'; SET LOCAL TimeZone = 'UTC'; SET LOCAL IntervalStyle = 'postgres';
  SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; SET LOCAL statement_timeout = 0`;
