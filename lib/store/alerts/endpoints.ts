import type { EndpointInput } from '../../protocol/alerts.ts';
import type { Sql } from '../sql.ts';

export type StoredEndpoint = EndpointInput & { id: string; secret: string | null; createdAt: Date };

/** Oldest first, which also keeps lockers from deadlocking. */
export async function readEndpoints(sql: Sql, projectId: number, { lock = false } = {}): Promise<StoredEndpoint[]> {
  const { rows } = await sql.query<StoredEndpoint>(
    `SELECT id, name, format, url, secret, topics, flood_limit AS "floodLimit", created_at AS "createdAt"
     FROM alert_endpoints WHERE project_id = $1 ORDER BY created_at, id ${lock ? 'FOR UPDATE' : ''}`,
    [projectId],
  );
  return rows;
}

export async function saveEndpoint(sql: Sql, projectId: number, endpoint: StoredEndpoint): Promise<void> {
  const { id, name, format, url, secret, topics, floodLimit, createdAt } = endpoint;
  await sql.query(
    `INSERT INTO alert_endpoints (project_id, id, name, format, url, secret, topics, flood_limit, created_at)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
     ON CONFLICT (project_id, id) DO UPDATE SET name = $3, secret = $6, topics = $7, flood_limit = $8`,
    [projectId, id, name, format, url, secret, JSON.stringify(topics), floodLimit, createdAt],
  );
}

/** Its deliveries go with it. */
export async function deleteEndpoint(sql: Sql, projectId: number, id: string): Promise<void> {
  await sql.query(
    `WITH deliveries AS (DELETE FROM alert_deliveries WHERE project_id = $1 AND endpoint = $2),
          windows AS (DELETE FROM alert_windows WHERE project_id = $1 AND endpoint = $2)
     DELETE FROM alert_endpoints WHERE project_id = $1 AND id = $2`,
    [projectId, id],
  );
}
