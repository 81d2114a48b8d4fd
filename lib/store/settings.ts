// The log of a project's administration, with its registrations and policies. An event names the version that it arrived under.
import type { Registration } from '../protocol/access.ts';
import type { VersionedPolicy } from '../protocol/policy.ts';
import type { Actor } from '../protocol/review.ts';
import type { Sql } from './sql.ts';

export type Setting =
  | { kind: 'agent'; name: string; value: Registration }
  | { kind: 'quarantine'; name: string; value: { quarantined: boolean; note?: string } }
  | { kind: 'alert_endpoint'; name: string; value: { topics: string[] } }
  | { kind: 'policy'; name: ''; value: VersionedPolicy & { note?: string; restores?: number } };

export type StoredSetting = Setting & { version: number; actor: Actor; at: string };

/** Any change that an auditor should see. It holds no secret and none of agents' text, since it is never erased. */
export type Administration = { kind: string; name: string; value: object };

/** Returns false, having written nothing, if `version` does not follow the project's latest. Null follows any. */
export async function appendSetting(
  sql: Sql,
  projectId: number,
  version: number | null,
  { kind, name, value }: Administration,
  actor: Actor,
): Promise<boolean> {
  const { rowCount } = await sql.query(
    `WITH project AS (
       UPDATE projects SET settings_version = settings_version + 1
       WHERE id = $1 AND ($2::int4 IS NULL OR settings_version + 1 = $2) RETURNING id, settings_version
     )
     INSERT INTO settings (project_id, version, kind, name, value, actor) SELECT id, settings_version, $3, $4, $5, $6 FROM project`,
    [projectId, version, kind, name, JSON.stringify(value), JSON.stringify(actor)],
  );
  return rowCount === 1;
}

/** Returns the latest version. No other transaction can add one until this one ends. */
export async function lockSettings(sql: Sql, projectId: number): Promise<number> {
  const { rows } = await sql.query('SELECT settings_version FROM projects WHERE id = $1 FOR NO KEY UPDATE', [
    projectId,
  ]);
  return rows[0].settings_version;
}

/** Call it in the transaction of the change that it records. */
export async function recordAdministration(
  sql: Sql,
  projectId: number,
  actor: Actor,
  change: Administration,
): Promise<void> {
  await appendSetting(sql, projectId, null, change, actor);
}

/** The entries after a version. Those that the rules do not read come only as the latest version. */
export async function readSettings(
  sql: Sql,
  projectId: number,
  after: number,
): Promise<(StoredSetting | { kind: 'other'; version: number })[]> {
  const { rows } = await sql.query(
    `SELECT version, kind, name, value, actor, created_at AS at FROM settings
     WHERE project_id = $1 AND version > $2 AND kind IN ('agent', 'quarantine', 'policy', 'alert_endpoint')
     UNION ALL SELECT settings_version, 'other', '', NULL, NULL, NULL FROM projects WHERE id = $1 AND settings_version > $2
     ORDER BY version, value NULLS LAST`,
    [projectId, after],
  );
  return rows.map((row) => ({
    ...row,
    value: JSON.parse(row.value),
    actor: JSON.parse(row.actor),
    at: row.at?.toISOString(),
  }));
}
