import type { Actor } from '../../protocol/review.ts';
import { rowWithKey, type Sql } from '../sql.ts';

export type RequestKey = { task: string; id: string };

/** `holder` is a caller's id. */
export type StoredAssignment = { holder: string; actor: Actor; expiresAt: Date };

/** By request id: those that have not lapsed. */
export async function readAssignments(
  sql: Sql,
  projectId: number,
  requests: RequestKey[],
): Promise<Map<string, StoredAssignment>> {
  const { rows } = await sql.query(
    `SELECT request, holder, actor, expires_at AS "expiresAt"
     FROM unnest($2::text[], $3::text[]) AS wanted (wanted_task, wanted_id),
       ${rowWithKey('assignments', { project_id: '$1', task: 'wanted_task', request: 'wanted_id' })}
     WHERE expires_at > $4`,
    [projectId, requests.map(({ task }) => task), requests.map(({ id }) => id), new Date()],
  );
  return new Map(rows.map(({ request, ...row }) => [request, { ...row, actor: JSON.parse(row.actor) }]));
}

/** Returns false, having written nothing, if another holds the request and `takeOver` is not set. */
export async function saveAssignment(
  sql: Sql,
  projectId: number,
  { task, id }: RequestKey,
  { holder, actor, expiresAt }: StoredAssignment,
  takeOver: boolean,
): Promise<boolean> {
  const { rowCount } = await sql.query(
    `INSERT INTO assignments (project_id, task, request, holder, actor, expires_at) VALUES ($1, $2, $3, $4, $5, $6)
     ON CONFLICT (project_id, task, request) DO UPDATE SET holder = $4, actor = $5, expires_at = $6
     WHERE $7 OR assignments.holder = $4 OR assignments.expires_at <= $8`,
    [projectId, task, id, holder, JSON.stringify(actor), expiresAt, takeOver, new Date()],
  );
  return rowCount === 1;
}

/** With `holder`, only if it is theirs. */
export async function deleteAssignment(
  sql: Sql,
  projectId: number,
  { task, id }: RequestKey,
  holder: string | null = null,
): Promise<void> {
  await sql.query(
    'DELETE FROM assignments WHERE project_id = $1 AND task = $2 AND request = $3 AND holder = coalesce($4, holder)',
    [projectId, task, id, holder],
  );
}
