import type { Sql } from '../sql.ts';
import { TREE } from './tree.ts';

export type StoredCheckpoint = { key: string; note: string; size: number; signedAt: Date; sentAt: Date | null };

/** The latest that each key has signed, latest first. */
export async function readCheckpoints(sql: Sql, projectId: number): Promise<StoredCheckpoint[]> {
  const { rows } = await sql.query<StoredCheckpoint>(
    `SELECT key, note, size::float8, signed_at AS "signedAt", sent_at AS "sentAt" FROM checkpoints
     WHERE project_id = $1 ORDER BY checkpoints.size DESC, signed_at DESC`,
    [projectId],
  );
  return rows;
}

/** Returns whether it is the key's first. One that another process has overtaken is dropped. */
export async function storeCheckpoint(
  sql: Sql,
  projectId: number,
  { key, note, size }: Pick<StoredCheckpoint, 'key' | 'note' | 'size'>,
): Promise<boolean> {
  const { rows } = await sql.query(
    `INSERT INTO checkpoints (project_id, key, size, note, signed_at) VALUES ($1, $2, $3, $4, now())
     ON CONFLICT (project_id, key) DO UPDATE SET size = $3, note = $4, signed_at = now() WHERE checkpoints.size < $3
     RETURNING xmax = 0 AS first`,
    [projectId, key, size, note],
  );
  return rows[0]?.first ?? false;
}

/** The projects whose tree is not the size of their latest checkpoint. */
export async function projectsToSign(sql: Sql): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `SELECT project_id AS id FROM followers WHERE name = $1
       AND position <> (SELECT coalesce(max(size), 0) FROM checkpoints WHERE project_id = followers.project_id)`,
    [TREE],
  );
  return rows.map(({ id }) => id);
}

/** Marks as sent, and returns, the latest checkpoint of each project whose webhooks are due one. */
export async function takeCheckpointsToSend(
  sql: Sql,
  everyMinutes: number,
): Promise<{ projectId: number; size: string; note: string }[]> {
  const { rows } = await sql.query(
    `UPDATE checkpoints SET sent_at = now(), sent_size = size
     WHERE sent_size < size
       AND EXISTS (SELECT FROM alert_endpoints WHERE project_id = checkpoints.project_id AND topics ? 'checkpoint')
       AND NOT EXISTS (
         SELECT FROM checkpoints AS other WHERE other.project_id = checkpoints.project_id
           AND (other.size > checkpoints.size OR other.sent_at > now() - make_interval(mins => $1))
       )
     RETURNING project_id AS "projectId", size, note`,
    [everyMinutes],
  );
  return rows;
}
