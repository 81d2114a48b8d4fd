// The inviter holds the link too, so it proves nothing about who opens it. It can create an account, or add a project
// to the account that is signed in. It never opens or changes an existing one.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { ProjectSummary } from '../../protocol/access.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { emailSchema, type Invitation, type InvitationInput, type InvitationOffer } from '../../protocol/people.ts';
import { INVITATION_DAYS } from '../../protocol/people-limits.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import type { Database } from '../../store/database/open.ts';
import { decodeCursor, mapPage, toPage } from '../../store/queries/cursor.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { Caller, Project } from '../caller.ts';
import { createAccount } from './accounts.ts';
import { recordInvitation } from './grants.ts';
import { addMember } from './members.ts';
import { lockProject } from './project-lock.ts';
import { hashToken, newToken } from './token.ts';

type Row = Omit<Invitation, 'expiresAt'> & { project_id: number; expires_at: Date };
type Invitee = { id: string; name: string; email: string | null };

const GONE = 'This invitation has been used or revoked, or has expired. Ask for a new one.';

function toInvitation({ id, email, role, inviter, expires_at }: Row): Invitation {
  return { id, email, role, inviter, expiresAt: expires_at.toISOString() };
}

async function revokeWhere(sql: Sql, caller: Caller, column: 'id' | 'email', value: string): Promise<Row | undefined> {
  const { rows } = await sql.query<Row>(
    `DELETE FROM invitations WHERE project_id = $1 AND ${column} = $2 RETURNING *`,
    [caller.project.id, value],
  );
  if (rows[0]) await recordInvitation(sql, caller.project.id, caller.actor, 'revoked', rows[0]);
  return rows[0];
}

/** Replaces an earlier invitation of the same address. */
export function invite(
  { pool }: Database,
  caller: Caller,
  { email, role }: InvitationInput,
): Promise<Invitation & { token: string }> {
  const { project, actor } = caller;
  return inTransaction(pool, async (sql) => {
    if ((await lockProject(sql, project.id)).isSide)
      throw new HearsayError('wrong_state', 'This project holds made-up tasks. Invite people to its parent.');
    const member = await sql.query(
      'SELECT FROM memberships JOIN users ON users.id = user_id WHERE project_id = $1 AND email = $2',
      [project.id, email],
    );
    if (member.rowCount) throw new HearsayError('wrong_state', `${email} is already a member.`, 'email');
    await revokeWhere(sql, caller, 'email', email);
    const token = newToken('hsi');
    const { rows } = await sql.query(
      `INSERT INTO invitations (id, project_id, email, role, token_hash, issued_by, inviter, expires_at)
       VALUES ($1, $2, $3, $4, $5, $6, $7, now() + make_interval(days => $8)) RETURNING *`,
      [
        randomUUID(),
        project.id,
        email,
        role,
        hashToken(token),
        caller.issuer ?? caller.id,
        actor.name,
        INVITATION_DAYS,
      ],
    );
    await recordInvitation(sql, project.id, actor, 'created', rows[0]);
    return { ...toInvitation(rows[0]), token };
  });
}

/** Those not yet accepted, expired ones included, by address. */
export async function listInvitations(sql: Sql, project: Project, query: PageQuery): Promise<Page<Invitation>> {
  const [after = ''] = decodeCursor(z.tuple([emailSchema]), query.cursor) ?? [];
  const { rows } = await sql.query<Row>(
    'SELECT * FROM invitations WHERE project_id = $1 AND email > $2 ORDER BY email LIMIT $3',
    [project.id, after, query.limit + 1],
  );
  return mapPage(
    toPage(rows, query.limit, ({ email }) => [email]),
    toInvitation,
  );
}

export function revokeInvitation({ pool }: Database, caller: Caller, id: string): Promise<Invitation> {
  return inTransaction(pool, async (sql) => {
    await lockProject(sql, caller.project.id);
    const row = await revokeWhere(sql, caller, 'id', id);
    if (!row) throw new HearsayError('not_found', 'There is no such invitation.');
    return toInvitation(row);
  });
}

async function findByToken(sql: Sql, token: string): Promise<Row & ProjectSummary & { has_account: boolean }> {
  const { rows } = await sql.query(
    `SELECT invitations.*, slug, projects.name, EXISTS (SELECT FROM users WHERE email = invitations.email) AS has_account
     FROM invitations JOIN projects ON projects.id = project_id WHERE token_hash = $1 AND expires_at > now()`,
    [hashToken(token)],
  );
  if (!rows[0]) throw new HearsayError('not_found', GONE);
  return rows[0];
}

export async function readOffer(sql: Sql, token: string): Promise<InvitationOffer> {
  const row = await findByToken(sql, token);
  const { id: _, ...offer } = toInvitation(row);
  return { ...offer, project: row.name, hasAccount: row.has_account };
}

/** False if it was spent or revoked meanwhile. */
async function spend(sql: Sql, invitation: Row, { id, name }: Invitee): Promise<boolean> {
  await lockProject(sql, invitation.project_id);
  if (!(await sql.query('DELETE FROM invitations WHERE id = $1', [invitation.id])).rowCount) return false;
  const actor: Actor = { kind: 'person', id, name };
  await recordInvitation(sql, invitation.project_id, actor, 'accepted', invitation);
  await addMember(sql, invitation.project_id, id, invitation.role, actor);
  return true;
}

/** Accepts as someone who is signed in, or as a newcomer, whose account this creates. */
export function acceptInvitation(
  { pool }: Database,
  token: string,
  by: Invitee | { name: string; passwordHash: string },
): Promise<{ userId: string; project: ProjectSummary }> {
  return inTransaction(pool, async (sql) => {
    const invitation = await findByToken(sql, token);
    const { email, slug, name } = invitation;
    const invitee = 'id' in by ? by : { id: await createAccount(sql, { ...by, email }), name: by.name, email };
    if (invitee.email !== email) throw new HearsayError('forbidden', `This invitation is for ${email}.`);
    if (!(await spend(sql, invitation, invitee))) throw new HearsayError('not_found', GONE);
    return { userId: invitee.id, project: { slug, name } };
  });
}

async function openInvitationsOf(sql: Sql, email: string | null): Promise<Row[]> {
  const query = 'SELECT * FROM invitations WHERE email = $1 AND expires_at > now() ORDER BY project_id';
  return (await sql.query<Row>(query, [email])).rows;
}

export async function isInvited(sql: Sql, email: string): Promise<boolean> {
  return (await openInvitationsOf(sql, email)).length > 0;
}

/** For a newcomer whose address the provider vouches for, and who therefore needs no link. */
export function acceptAllInvitations(pool: Database['pool'], invitee: Invitee): Promise<void> {
  return inTransaction(pool, async (sql) => {
    for (const invitation of await openInvitationsOf(sql, invitee.email)) await spend(sql, invitation, invitee);
  });
}
