// The log of a project's registrations and policies. An event names the version that it arrived under.
import type { Registration } from '../protocol/access.ts';
import type { VersionedPolicy } from '../protocol/policy.ts';
import type { Actor } from '../protocol/review.ts';
import type { Sql } from './sql.ts';

export type Setting =
  { kind: 'agent'; name: string; value: Registration } | { kind: 'policy'; name: ''; value: VersionedPolicy };

/** Returns false, having written nothing, if `version` does not follow the project's latest. */
export async function appendSetting(
  sql: Sql,
  projectId: number,
  version: number,
  { kind, name, value }: Setting,
  actor: Actor,
): Promise<boolean> {
  const { rowCount } = await sql.query(
    `WITH project AS (UPDATE projects SET settings_version = $2 WHERE id = $1 AND settings_version + 1 = $2 RETURNING id)
     INSERT INTO settings (project_id, version, kind, name, value, actor) SELECT id, $2, $3, $4, $5, $6 FROM project`,
    [projectId, version, kind, name, JSON.stringify(value), JSON.stringify(actor)],
  );
  return rowCount === 1;
}

export async function readSettings(
  sql: Sql,
  projectId: number,
  after: number,
): Promise<(Setting & { version: number })[]> {
  const { rows } = await sql.query(
    'SELECT version, kind, name, value FROM settings WHERE project_id = $1 AND version > $2 ORDER BY version',
    [projectId, after],
  );
  return rows.map((row) => ({ ...row, value: JSON.parse(row.value) }));
}
