import { createHash } from 'node:crypto';
import type { ClientBase, Pool } from 'pg';
import { readHistory } from '../database/migrate.ts';
import { HISTORY_TABLE, readSequences, readTables, type Table } from './catalogue.ts';
import { BACKUP_FORMAT, BATCH, type BackupHeader, type Row, TEXT_SETTINGS } from './format.ts';

export type BackupCounts = { tables: number; rows: number };

/** A row may be megabytes, so a second cursor runs ahead with the rows' sizes, which Postgres knows without reading them. */
async function* batchesOf(client: ClientBase, { quoted, columns }: Table): AsyncGenerator<Row[]> {
  const sizes = columns.map(({ quoted: column, type }) =>
    ['text', 'bytea'].includes(type) ? `coalesce(octet_length(${column}), 0)::int8` : '0',
  );
  await client.query(`
    DECLARE sizes NO SCROLL CURSOR FOR SELECT (${sizes.join(' + ')})::float8 AS bytes FROM ${quoted};
    DECLARE contents NO SCROLL CURSOR FOR SELECT ${columns.map((column) => `${column.quoted}::text`).join(', ')} FROM ${quoted}`);
  for (let isMore = true; isMore; ) {
    const { rows } = await client.query<{ bytes: number }>(`FETCH ${BATCH.rows} FROM sizes`);
    isMore = rows.length === BATCH.rows;
    let [count, total] = [0, 0];
    for (const [index, { bytes }] of rows.entries()) {
      [count, total] = [count + 1, total + bytes];
      if (total < BATCH.bytes && index < rows.length - 1) continue;
      yield (await client.query<Row>({ text: `FETCH ${count} FROM contents`, rowMode: 'array' })).rows;
      [count, total] = [0, 0];
    }
  }
  await client.query('CLOSE sizes; CLOSE contents');
}

async function* valuesOf(
  client: ClientBase,
  signingKey: string | null,
  counts: BackupCounts,
): AsyncGenerator<object[]> {
  await client.query(
    `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${TEXT_SETTINGS}; SET LOCAL synchronize_seqscans = off`,
  );
  const tables = await readTables(client);
  if (!tables.some(({ name }) => name === HISTORY_TABLE))
    throw new Error('The database holds nothing of Hearsay, so there is nothing to back up.');
  const migrations = await readHistory(client);
  const header: BackupHeader = { format: BACKUP_FORMAT, createdAt: new Date().toISOString(), migrations, signingKey };
  yield [header];
  for (const table of tables) {
    if (table.name === HISTORY_TABLE) continue;
    counts.tables++;
    yield [{ table: table.name, columns: table.columns.map(({ name }) => name) }];
    for await (const rows of batchesOf(client, table)) {
      counts.rows += rows.length;
      yield rows;
    }
  }
  yield await readSequences(client);
}

/** The whole database as of one moment, while servers go on writing. It adds to `counts` as it goes. */
export async function* writeBackup(
  pool: Pool,
  signingKey: string | null,
  counts: BackupCounts,
): AsyncGenerator<Buffer> {
  const client = await pool.connect();
  try {
    const hash = createHash('sha256');
    for await (const values of valuesOf(client, signingKey, counts)) {
      const bytes = Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
      hash.update(bytes);
      yield bytes;
    }
    yield Buffer.from(`${JSON.stringify({ sha256: hash.digest('hex') })}\n`);
  } finally {
    // Ending the connection ends the transaction.
    client.release(true);
  }
}
