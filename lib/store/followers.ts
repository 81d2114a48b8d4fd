import type { Sql } from './sql.ts';

export async function projectsAheadOf(sql: Sql, follower: string): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `SELECT log.project_id AS id FROM project_logs AS log
     LEFT JOIN followers ON followers.project_id = log.project_id AND name = $1 WHERE size > coalesce(position, 0)`,
    [follower],
  );
  return rows.map(({ id }) => id);
}

/** Returns its position. No other transaction follows this project under this name until this one ends. */
export async function lockFollower(sql: Sql, projectId: number, follower: string): Promise<number> {
  const { rows } = await sql.query(
    `INSERT INTO followers (project_id, name) VALUES ($1, $2)
     ON CONFLICT (project_id, name) DO UPDATE SET name = $2 RETURNING position`,
    [projectId, follower],
  );
  return Number(rows[0].position);
}

/** Needs the follower's lock. */
export async function moveFollower(sql: Sql, projectId: number, follower: string, position: number): Promise<void> {
  await sql.query('UPDATE followers SET position = $3 WHERE project_id = $1 AND name = $2', [
    projectId,
    follower,
    position,
  ]);
}
