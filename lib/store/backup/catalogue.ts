// What the database holds, as it says itself, so that a backup misses no table that a migration adds.
import type { ClientBase } from 'pg';

/** `quoted` and `type` are ready to go into SQL. Generated columns are left out. */
export type Column = { name: string; quoted: string; type: string };
export type Table = { name: string; quoted: string; columns: Column[] };

export const HISTORY_TABLE = '_prisma_migrations';

const IN_SCHEMA = '(SELECT oid FROM pg_namespace WHERE nspname = current_schema())';

export async function readTables(client: ClientBase): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT relname::text AS name, quote_ident(relname) AS quoted, (
       SELECT json_agg(json_build_object('name', attname, 'quoted', quote_ident(attname), 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
       FROM pg_attribute WHERE attrelid = class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     ) AS columns
     FROM pg_class AS class WHERE relnamespace = ${IN_SCHEMA} AND relkind IN ('r', 'p') AND NOT relispartition
       AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = class.oid AND deptype = 'e')
     ORDER BY relname`,
  );
  return rows;
}

/** Those that have been used. */
export async function readSequences(client: ClientBase): Promise<{ sequence: string; value: string }[]> {
  const { rows } = await client.query(
    `SELECT sequencename::text AS sequence, last_value::text AS value FROM pg_sequences
     WHERE schemaname = current_schema() AND last_value IS NOT NULL ORDER BY 1`,
  );
  return rows;
}

/** The statements that take each foreign key away, and put it back. */
export async function readForeignKeys(client: ClientBase): Promise<{ drop: string; add: string }[]> {
  const { rows } = await client.query(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
     FROM pg_constraint WHERE contype = 'f' AND connamespace = ${IN_SCHEMA}`,
  );
  return rows;
}
