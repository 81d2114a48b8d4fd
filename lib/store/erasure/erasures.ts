// The list of erasures. The administration log has each too, with the hashes that the proofs need.
import { z } from 'zod';
import type { Erasure, OfTaskQuery } from '../../protocol/erasure.ts';
import type { Page, TaskDetail } from '../../protocol/views.ts';
import { decodeCursor, toPage } from '../queries/cursor.ts';
import type { Sql } from '../sql.ts';

const COLUMNS = 'id, task, event, actor, erased_at, reason, counts';

type Row = Pick<Erasure, 'id' | 'task' | 'reason' | 'counts'> & {
  event: string | null;
  actor: string;
  erased_at: Date;
};

function toErasure({ event, actor, erased_at: at, reason, ...row }: Row): Erasure {
  const named = event === null ? undefined : JSON.parse(event);
  return { ...row, event: named, by: JSON.parse(actor), at: at.toISOString(), reason: JSON.parse(reason) };
}

/** `head` is the task's last `seq`. */
export async function addErasure(
  sql: Sql,
  projectId: number,
  { id, task, event, by, reason, counts }: Omit<Erasure, 'at'>,
  head: number,
): Promise<Erasure> {
  const { rows } = await sql.query<Row>(
    `INSERT INTO erasures (project_id, id, task, head, event, actor, reason, counts)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING ${COLUMNS}`,
    [projectId, id, task, head, ...[event, by, reason, counts].map((value) => JSON.stringify(value))],
  );
  return toErasure(rows[0] as Row);
}

/** Newest first. */
export async function listErasures(sql: Sql, projectId: number, query: OfTaskQuery): Promise<Page<Erasure>> {
  const [before] = decodeCursor(z.tuple([z.int32()]), query.cursor) ?? [];
  const { rows } = await sql.query<Row>(
    `SELECT ${COLUMNS} FROM erasures WHERE project_id = $1 AND ($2::text IS NULL OR task = $2) AND ($3::int4 IS NULL OR id < $3)
     ORDER BY id DESC LIMIT $4`,
    [projectId, query.task, before, query.limit + 1],
  );
  return toPage(rows.map(toErasure), query.limit, ({ id }) => [id]);
}

export async function readLastErasure(sql: Sql, projectId: number, task: string): Promise<TaskDetail['lastErasure']> {
  const { items } = await listErasures(sql, projectId, { task, limit: 1 });
  return items.map(({ id, by, at, event }) => ({ id, by, at, whole: event === undefined }))[0];
}
