import type { Actor } from '../../protocol/review.ts';
import { recordAdministration } from '../../store/settings.ts';
import type { Sql } from '../../store/sql.ts';

export function recordInvitation(
  sql: Sql,
  projectId: number,
  actor: Actor,
  action: 'created' | 'revoked' | 'accepted',
  { id, email, role }: { id: string; email: string; role: string },
): Promise<unknown> {
  return recordAdministration(sql, projectId, actor, { kind: 'invitation', name: id, value: { action, email, role } });
}

/** Those of these keys whose maker, by the administration log, is a revoked key or a person who is no longer an admin. */
export async function findOrphans(sql: Sql, projectId: number, keys: string[]): Promise<Set<string>> {
  const created = await sql.query(
    `SELECT DISTINCT ON (name) name, actor, value FROM settings
     WHERE project_id = $1 AND kind = 'key' AND name = ANY ($2) ORDER BY name, version`,
    [projectId, keys],
  );
  const makers = created.rows.map(({ actor, value }) => JSON.parse(value).issuer ?? JSON.parse(actor).id);
  const { rows } = await sql.query(
    `SELECT key FROM unnest($2::text[], $3::text[]) AS made (key, maker)
     WHERE EXISTS (SELECT FROM keys WHERE id = maker AND revoked_at IS NOT NULL)
        OR EXISTS (SELECT FROM users WHERE id = maker) AND NOT EXISTS (
             SELECT FROM projects JOIN memberships ON project_id IN (projects.id, parent_id)
             WHERE projects.id = $1 AND user_id = maker AND role = 'admin'
           )`,
    [projectId, created.rows.map(({ name }) => name), makers],
  );
  return new Set(rows.map(({ key }) => key));
}

/**
 * Ends the ways in that a key or an admin handed out, and may have kept: invitations, sign-in links and the sessions
 * that those started. Keys that they made stay, since agents run on them.
 */
export async function withdrawGrants(sql: Sql, projectId: number, issuer: string, actor: Actor): Promise<void> {
  const where = 'WHERE issued_by = $2 AND project_id IN (SELECT id FROM projects WHERE $1 IN (id, parent_id))';
  for (const table of ['sign_in_links', 'sessions'])
    await sql.query(`DELETE FROM ${table} ${where}`, [projectId, issuer]);
  const { rows } = await sql.query(`DELETE FROM invitations ${where} RETURNING id, email, role`, [projectId, issuer]);
  for (const invitation of rows) await recordInvitation(sql, projectId, actor, 'revoked', invitation);
}
