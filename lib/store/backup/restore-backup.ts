import { createHash } from 'node:crypto';
import type { ClientBase, Pool } from 'pg';
import { linesOf } from '../../proof/lines.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { binaryArray } from '../binary-array.ts';
import { lockSchema, migrateWithin } from '../database/migrate.ts';
import { inTransaction } from '../sql.ts';
import { HISTORY_TABLE, readForeignKeys, readTables, type Table } from './catalogue.ts';
import { BATCH, type BackupHeader, backupHeaderSchema, type Row, sectionSchema, TEXT_SETTINGS } from './format.ts';
import type { BackupCounts } from './write-backup.ts';

/** `skipped` are tables that no migration makes, which something else kept in the same database. */
export type Restored = BackupCounts & { header: BackupHeader; skipped: string[] };

const damaged = (cause: string): HearsayError => new HearsayError('invalid_input', `The backup is damaged: ${cause}.`);

function parse(line: Buffer): unknown {
  try {
    return JSON.parse(line.toString());
  } catch {
    throw damaged('a line is cut off or broken');
  }
}

function readHeader(line: Buffer | undefined): BackupHeader {
  if (!line?.toString('latin1', 0, 30).startsWith('{"format":"hearsay-backup/'))
    throw new HearsayError('unknown_format', 'The file is not a backup that "hearsay backup" wrote.');
  const header = backupHeaderSchema.safeParse(parse(line)).data;
  if (header) return header;
  throw new HearsayError('unknown_format', "The backup's header is from a newer version of Hearsay, or damaged.");
}

/** Gathers rows, and inserts them a batch at a time. Names and types come from the catalogue, never from the file. */
class TableLoader {
  private readonly statement: string;
  private rows: Row[] = [];
  private bytes = 0;

  constructor(
    private readonly client: ClientBase,
    { name, quoted, columns }: Table,
    private readonly names: string[],
  ) {
    const known = names.flatMap((one) => columns.find((column) => column.name === one) ?? []);
    if (known.length !== names.length) throw damaged(`it has a column of ${name} that no migration makes`);
    this.statement = `INSERT INTO ${quoted} (${known.map((column) => column.quoted).join(', ')}) OVERRIDING SYSTEM VALUE
      SELECT ${known.map(({ type }, index) => `unnest($${index + 1}::text[])::${type}`).join(', ')}`;
  }

  async add(row: Row, bytes: number): Promise<void> {
    this.bytes += bytes;
    if (this.rows.push(row) === BATCH.rows || this.bytes >= BATCH.bytes) await this.flush();
  }

  async flush(): Promise<void> {
    const { rows } = this;
    [this.rows, this.bytes] = [[], 0];
    const columns = this.names.map((_, index) =>
      binaryArray(
        'text',
        rows.map((row) => row[index] ?? null),
      ),
    );
    if (rows.length > 0) await this.client.query(this.statement, columns);
  }
}

async function load(
  client: ClientBase,
  first: Buffer,
  lines: AsyncIterable<Buffer>,
  tables: Table[],
): Promise<Omit<Restored, 'header'>> {
  const hash = createHash('sha256').update(first).update('\n');
  const loaded = { tables: 0, rows: 0, skipped: [] as string[] };
  let [loader, isWhole]: [TableLoader | undefined, boolean] = [undefined, false];
  for await (const line of lines) {
    if (isWhole) throw damaged('more follows its end');
    const value = parse(line);
    if (Array.isArray(value)) {
      await loader?.add(value, line.length);
      if (loader) loaded.rows++;
    } else {
      await loader?.flush();
      const section = sectionSchema.safeParse(value).data;
      if (!section) throw damaged('a line is broken');
      if ('table' in section) {
        const table = tables.find(({ name }) => name === section.table);
        loader = table && new TableLoader(client, table, section.columns);
        if (table) loaded.tables++;
        else loaded.skipped.push(section.table);
      } else if ('sequence' in section) {
        await client.query('SELECT setval(to_regclass(quote_ident($1)), $2)', [section.sequence, section.value]);
      } else if (section.sha256 === hash.copy().digest('hex')) isWhole = true;
      else throw damaged('it does not match its hash');
    }
    hash.update(line).update('\n');
  }
  if (!isWhole) throw damaged('it is cut off');
  return loaded;
}

/**
 * Builds the schema as the backup had it, loads it and migrates it, all in one transaction, so a failure leaves the
 * database as empty as it was.
 */
export async function restoreBackup(
  pool: Pool,
  chunks: AsyncIterable<Buffer>,
  migrationsDir?: string,
): Promise<Restored> {
  const lines = linesOf(chunks);
  const { value: first } = await lines.next();
  const header = readHeader(first);
  return inTransaction(pool, async (sql) => {
    const client = sql as ClientBase;
    await client.query(TEXT_SETTINGS);
    await lockSchema(client);
    if ((await readTables(client)).length > 0) {
      throw new HearsayError(
        'wrong_state',
        'The database is not empty. Restore into a new database or data folder, before a server has started on it.',
      );
    }
    await migrateWithin(client, migrationsDir, header.migrations);

    const tables = (await readTables(client)).filter(({ name }) => name !== HISTORY_TABLE);
    const foreignKeys = await readForeignKeys(client);
    const forEachTable = (statement: (table: string) => string): string[] =>
      tables.map(({ quoted }) => statement(quoted));
    const run = (statements: string[]): Promise<unknown> => client.query(statements.join(';'));
    // Tables come in any order, and a row that a migration makes is in the backup too.
    await run([
      ...foreignKeys.map(({ drop }) => drop),
      ...forEachTable((table) => `ALTER TABLE ${table} DISABLE TRIGGER USER; DELETE FROM ${table}`),
    ]);
    const loaded = await load(client, first, lines, tables);
    await run([
      ...foreignKeys.map(({ add }) => add),
      ...forEachTable((table) => `ALTER TABLE ${table} ENABLE TRIGGER USER; ANALYZE ${table}`),
    ]);
    await migrateWithin(client, migrationsDir);
    return { ...loaded, header };
  });
}
