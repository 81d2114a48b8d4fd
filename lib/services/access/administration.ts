import { z } from 'zod';
import type { AdministrationEntry, AdministrationFacets, AdministrationQuery } from '../../protocol/people.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Page } from '../../protocol/views.ts';
import { decodeCursor, mapPage, toPage } from '../../store/queries/cursor.ts';
import { recordAdministration } from '../../store/settings.ts';
import type { Sql } from '../../store/sql.ts';
import type { Project } from '../caller.ts';

/** Whoever can run commands beside the database. */
export const OPERATOR: Actor = { kind: 'server', id: 'command-line', name: "The server's command line" };

type MemberAction = 'added' | 'role_changed' | 'removed' | 'renamed' | 'set_up' | 'recovery_issued' | 'recovered';

/** Records a member as they stand now, in one project or in all of theirs. */
export async function recordInEachProject(
  sql: Sql,
  userId: string,
  actor: Actor,
  action: MemberAction,
  only?: number,
): Promise<void> {
  // In order of id, so that two such transactions cannot deadlock on the projects' rows.
  const { rows } = await sql.query(
    `SELECT project_id, name, email, role FROM memberships JOIN users ON users.id = user_id
     WHERE user_id = $1 AND project_id = coalesce($2, project_id) ORDER BY project_id`,
    [userId, only],
  );
  for (const { project_id, ...member } of rows)
    await recordAdministration(sql, project_id, actor, { kind: 'member', name: userId, value: { action, ...member } });
}

/** Newest first. */
export async function listAdministration(
  sql: Sql,
  project: Project,
  { cursor, limit, kind, actor }: AdministrationQuery,
): Promise<Page<AdministrationEntry>> {
  const [before] = decodeCursor(z.tuple([z.int32()]), cursor) ?? [];
  const { rows } = await sql.query(
    `SELECT entry.*, (
       SELECT value FROM settings WHERE (project_id, kind, name) = ($1, entry.kind, entry.name) AND version < entry.version
       ORDER BY version DESC LIMIT 1
     ) AS before
     FROM (
       SELECT version, created_at, actor, kind, name, value FROM settings
       WHERE project_id = $1 AND ($2::int IS NULL OR version < $2) AND ($3::text IS NULL OR kind = $3)
         AND ($4::text IS NULL OR actor::json->>'id' = $4)
       ORDER BY version DESC LIMIT $5
     ) AS entry ORDER BY version DESC`,
    [project.id, before, kind, actor, limit + 1],
  );
  return mapPage(
    toPage(rows, limit, ({ version }) => [version]),
    (row) => ({
      version: row.version,
      at: row.created_at.toISOString(),
      actor: JSON.parse(row.actor),
      kind: row.kind,
      name: row.name,
      value: JSON.parse(row.value),
      before: JSON.parse(row.before),
    }),
  );
}

/** What the log can be filtered by. An actor who has changed their name is listed under the latest. */
export async function administrationFacets(sql: Sql, project: Project): Promise<AdministrationFacets> {
  const { rows } = await sql.query(
    'SELECT kind, actor FROM settings WHERE project_id = $1 GROUP BY kind, actor ORDER BY max(version)',
    [project.id],
  );
  const actors = new Map(rows.map((row): Actor => JSON.parse(row.actor)).map((actor) => [actor.id, actor]));
  return {
    kinds: [...new Set(rows.map(({ kind }) => kind))].sort(),
    actors: [...actors.values()].sort((a, b) => a.name.localeCompare(b.name)),
  };
}
