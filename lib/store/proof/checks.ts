// A project's full check: asked for by anyone, run by one process, and started again by another if that one dies.
import type { CheckProgress, CheckResult, Integrity } from '../../protocol/integrity.ts';
import type { Sql } from '../sql.ts';

const WAITING: CheckProgress = { stage: 'waiting', done: 0, total: 0 };
const IS_ABANDONED = "requested_at IS NOT NULL AND (runner IS NULL OR alive_at < now() - interval '30 seconds')";

/** A check that is running began too early to answer this request, so it gives way to a new one. */
export async function requestCheck(sql: Sql, projectId: number): Promise<void> {
  await sql.query(
    `INSERT INTO integrity_checks (project_id, requested_at) VALUES ($1, now())
     ON CONFLICT (project_id) DO UPDATE SET requested_at = now(), runner = NULL, progress = NULL`,
    [projectId],
  );
}

/** Returns the project whose check `runner` now has, if any needed one. */
export async function claimCheck(sql: Sql, runner: string): Promise<number | undefined> {
  const { rows } = await sql.query(
    `UPDATE integrity_checks SET runner = $1, alive_at = now() WHERE project_id = (
       SELECT project_id FROM integrity_checks WHERE ${IS_ABANDONED} ORDER BY requested_at LIMIT 1 FOR UPDATE SKIP LOCKED
     ) RETURNING project_id`,
    [runner],
  );
  return rows[0]?.project_id;
}

/** Returns whether the check is still this runner's. */
export async function noteProgress(sql: Sql, runner: string, progress: CheckProgress): Promise<boolean> {
  const { rowCount } = await sql.query(
    'UPDATE integrity_checks SET alive_at = now(), progress = $2 WHERE runner = $1',
    [runner, JSON.stringify(progress)],
  );
  return rowCount === 1;
}

export async function finishCheck(sql: Sql, runner: string, result: CheckResult): Promise<void> {
  await sql.query(
    'UPDATE integrity_checks SET requested_at = NULL, runner = NULL, progress = NULL, result = $2 WHERE runner = $1',
    [runner, JSON.stringify(result)],
  );
}

/** For a check that a command ran by itself. */
export async function storeResult(sql: Sql, projectId: number, result: CheckResult): Promise<void> {
  await sql.query(
    'INSERT INTO integrity_checks (project_id, result) VALUES ($1, $2) ON CONFLICT (project_id) DO UPDATE SET result = $2',
    [projectId, JSON.stringify(result)],
  );
}

export async function readCheck(sql: Sql, projectId: number): Promise<Pick<Integrity, 'running' | 'lastCheck'>> {
  const { rows } = await sql.query(
    'SELECT requested_at, progress, result FROM integrity_checks WHERE project_id = $1',
    [projectId],
  );
  const { requested_at: requestedAt, progress = null, result = null } = rows[0] ?? {};
  return { running: requestedAt ? (JSON.parse(progress) ?? WAITING) : null, lastCheck: JSON.parse(result) };
}
