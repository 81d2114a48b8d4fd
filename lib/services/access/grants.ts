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
