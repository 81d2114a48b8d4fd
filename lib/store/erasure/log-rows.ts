// The rows of a task's log that can hold text, and the one way in which they change.
import { binaryArray } from '../binary-array.ts';
import type { Remains } from '../proof/erasure.ts';
import { type Sql, unescapeId } from '../sql.ts';

const TABLES = ['events', 'withdrawn_events', 'later_decisions'] as const;

/** `id` is the event's. `wasErased` is set where an earlier erasure took the body. */
export type LogRow = Remains & { table: (typeof TABLES)[number]; id: string; wasErased: boolean };

const PAGE = 200;

const select = (table: LogRow['table']): string => {
  const own = table === 'later_decisions' ? 'event_id AS id, NULL::bytea AS body' : 'id, body';
  return `SELECT '${table}' AS table, seq, ${own}, decision FROM ${table}
          WHERE project_id = $1 AND task = $2 AND seq > $3 AND seq <= $3 + ${PAGE}`;
};

/** In order of `seq`. */
export async function readLogRows(sql: Sql, projectId: number, task: string, head: number): Promise<LogRow[]> {
  const all: LogRow[] = [];
  for (let from = 0; from < head; from += PAGE) {
    const { rows } = await sql.query<LogRow>(
      `SELECT *, (
         SELECT erasure FROM erased_entries WHERE project_id = $1 AND task = $2 AND seq = found.seq
       ) IS NOT NULL AS "wasErased" FROM (${TABLES.map(select).join(' UNION ALL ')}) AS found ORDER BY seq`,
      [projectId, task, from],
    );
    all.push(...rows.map((row) => ({ ...row, id: unescapeId(row.id) })));
  }
  return all;
}

/** Leaves exactly these remains in the rows. The triggers refuse it unless `recordErasure` has come first. */
export async function overwriteRows(sql: Sql, projectId: number, task: string, rows: LogRow[]): Promise<void> {
  for (const table of TABLES) {
    const own = rows.filter((row) => row.table === table);
    if (own.length === 0) continue;
    await sql.query(
      `UPDATE ${table} AS old SET salt = NULL, decision = new.decision ${table === 'later_decisions' ? '' : ', body = new.body'}
       FROM unnest($3::int4[], $4::bytea[], $5::text[]) AS new (seq, body, decision)
       WHERE project_id = $1 AND task = $2 AND old.seq = ANY ($3) AND old.seq = new.seq`,
      [
        projectId,
        task,
        own.map(({ seq }) => seq),
        binaryArray(
          'bytea',
          own.map(({ body }) => body),
        ),
        own.map(({ decision }) => decision),
      ],
    );
  }
}

/** Notes which erasure took these events' bodies. One that an earlier erasure took stays with that. */
export async function markErased(sql: Sql, projectId: number, task: string, seqs: number[], id: number): Promise<void> {
  await sql.query(
    'UPDATE erased_entries SET erasure = $4 WHERE project_id = $1 AND task = $2 AND seq = ANY ($3) AND erasure IS NULL',
    [projectId, task, seqs, id],
  );
}
