// Alerts wait here from the transaction of their cause. A task's are written by `writeTasks`.
import { FLOOD_WINDOW_MINUTES } from '../../protocol/alert-topics.ts';
import type { Alert } from '../../protocol/alerts.ts';
import type { Mode } from '../../protocol/events.ts';
import type { Sql } from '../sql.ts';

export type Raised = { task: string; alert: Alert; createdAt: Date };

/** `key` names the occasion: a second alert of that kind with the same key is dropped. */
export type ProjectAlert = { kind: 'checkpoint'; key: string; checkpoint: string };

/** Raises an alert about the whole project, if an endpoint wants it. Call it in the transaction of its cause. */
export async function enqueueAlert(sql: Sql, projectId: number, { key, ...details }: ProjectAlert): Promise<void> {
  const now = new Date();
  const alert: Alert = { ...details, at: now.toISOString() };
  await sql.query(
    `INSERT INTO alerts (project_id, task, key, created_at, alert) SELECT $1, '', $2, $3, $4
     WHERE EXISTS (SELECT FROM alert_endpoints WHERE project_id = $1 AND topics ? $5) ON CONFLICT DO NOTHING`,
    [projectId, `${alert.kind}:${key}`, now, JSON.stringify(alert), alert.kind],
  );
}

export async function projectsWithAlerts(sql: Sql): Promise<number[]> {
  const { rows } = await sql.query<{ id: number }>(
    `SELECT id FROM projects, LATERAL (
       SELECT FROM alerts WHERE project_id = projects.id AND NOT dispatched ORDER BY created_at LIMIT 1
     ) AS waiting`,
  );
  return rows.map(({ id }) => id);
}

/** The oldest alerts, which are marked as dispatched and keep only their keys. */
export async function takeAlerts(sql: Sql, projectId: number, limit: number): Promise<Raised[]> {
  const { rows } = await sql.query(
    `WITH taken AS MATERIALIZED (
       SELECT ctid AS place, task, alert, created_at FROM alerts WHERE project_id = $1 AND NOT dispatched
       ORDER BY created_at LIMIT $2 FOR UPDATE SKIP LOCKED
     ), marked AS (UPDATE alerts SET dispatched = true, alert = NULL WHERE ctid = ANY (ARRAY(SELECT place FROM taken)))
     SELECT task, alert, created_at AS "createdAt" FROM taken ORDER BY created_at`,
    [projectId, limit],
  );
  return rows.map((row) => ({ ...row, alert: JSON.parse(row.alert) }));
}

/** Adds to an endpoint's flood window, opening a new one if the last has ended, and returns its total. */
export async function countInWindow(
  sql: Sql,
  projectId: number,
  endpoint: string,
  mode: Mode,
  count: number,
): Promise<{ alerts: number; endsAt: Date }> {
  const { rows } = await sql.query(
    `INSERT INTO alert_windows AS open (project_id, endpoint, mode, alerts, ends_at)
     VALUES ($1, $2, $3, $4, now() + make_interval(mins => $5))
     ON CONFLICT (project_id, endpoint, mode) DO UPDATE SET
       alerts = excluded.alerts + CASE WHEN open.ends_at > now() THEN open.alerts ELSE 0 END,
       ends_at = CASE WHEN open.ends_at > now() THEN open.ends_at ELSE excluded.ends_at END
     RETURNING alerts, ends_at AS "endsAt"`,
    [projectId, endpoint, mode, count, FLOOD_WINDOW_MINUTES],
  );
  return rows[0];
}
