// Legal holds. One on the empty task is on the whole project.
import { z } from 'zod';
import type { Hold, HoldInput, OfTaskQuery } from '../../protocol/erasure.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Page } from '../../protocol/views.ts';
import { decodeCursor, toPage } from '../queries/cursor.ts';
import type { Sql } from '../sql.ts';

type Row = { task: string; actor: string; placed_at: Date; reason: string };

function toHold({ task, actor, placed_at: at, reason }: Row): Hold {
  return { task: task || undefined, by: JSON.parse(actor), at: at.toISOString(), reason: JSON.parse(reason) };
}

/** Undefined if there is one already. */
export async function addHold(sql: Sql, projectId: number, by: Actor, input: HoldInput): Promise<Hold | undefined> {
  const { rows } = await sql.query<Row>(
    'INSERT INTO holds (project_id, task, actor, reason) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING *',
    [projectId, input.task ?? '', JSON.stringify(by), JSON.stringify(input.reason)],
  );
  return rows.map(toHold)[0];
}

export async function removeHold(sql: Sql, projectId: number, task = ''): Promise<Hold | undefined> {
  const { rows } = await sql.query<Row>('DELETE FROM holds WHERE project_id = $1 AND task = $2 RETURNING *', [
    projectId,
    task,
  ]);
  return rows.map(toHold)[0];
}

/** The project's own hold, if it has one, and then those on these tasks. */
export async function holdsOver(sql: Sql, projectId: number, tasks: string[]): Promise<Hold[]> {
  const { rows } = await sql.query<Row>('SELECT * FROM holds WHERE project_id = $1 AND task = ANY ($2) ORDER BY task', [
    projectId,
    ['', ...tasks],
  ]);
  return rows.map(toHold);
}

/** By task, the project's own first. With `task`, those that keep that task. */
export async function listHolds(sql: Sql, projectId: number, query: OfTaskQuery): Promise<Page<Hold>> {
  const [after] = decodeCursor(z.tuple([z.string().regex(/^[^\0]*$/)]), query.cursor) ?? [];
  const { rows } = await sql.query<Row>(
    `SELECT * FROM holds WHERE project_id = $1 AND ($2::text IS NULL OR task IN ('', $2)) AND ($3::text IS NULL OR task > $3)
     ORDER BY task LIMIT $4`,
    [projectId, query.task, after, query.limit + 1],
  );
  return toPage(rows.map(toHold), query.limit, ({ task = '' }) => [task]);
}
