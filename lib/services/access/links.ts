// Links that work once: a sign-in link opens one project as its first admin, and a recovery link sets a new password.
import { randomUUID } from 'node:crypto';
import { HearsayError } from '../../protocol/errors.ts';
import { pagePaths, SIGN_IN_LINK_PATH } from '../../protocol/paths.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Database } from '../../store/database/open.ts';
import { recordAdministration } from '../../store/settings.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import { SERVER } from '../settings.ts';
import { replacePassword } from './accounts.ts';
import { OPERATOR, recordInEachProject } from './administration.ts';
import type { SessionStart } from './better-auth.ts';
import { addMember } from './members.ts';
import { lockProject } from './project-lock.ts';
import { hashToken, newToken } from './token.ts';

const LINK_MINUTES = 15;

type Admin = { id: string; name: string; email: string | null };

/** The admin who has been a member for longest. */
async function findFirstAdmin(sql: Sql, projectId: number): Promise<Admin | undefined> {
  const { rows } = await sql.query<Admin>(
    `SELECT users.id, name, email FROM memberships JOIN users ON users.id = user_id
     WHERE project_id = $1 AND role = 'admin' ORDER BY memberships.created_at, user_id LIMIT 1`,
    [projectId],
  );
  return rows[0];
}

async function createFirstAdmin(sql: Sql, projectId: number, actor: Actor): Promise<Admin> {
  const admin = { id: randomUUID(), name: 'Admin', email: null };
  await sql.query('INSERT INTO users (id, name) VALUES ($1, $2)', [admin.id, admin.name]);
  await addMember(sql, projectId, admin.id, 'admin', actor);
  return admin;
}

async function newLinkToken(sql: Sql, userId: string, projectId: number | null, issuer: string): Promise<string> {
  const token = newToken('hsl');
  await sql.query(
    `INSERT INTO sign_in_links (token_hash, user_id, project_id, issued_by, expires_at)
     VALUES ($1, $2, $3, $4, now() + make_interval(mins => $5))`,
    [hashToken(token), userId, projectId, issuer, LINK_MINUTES],
  );
  return token;
}

async function linkToFirstAdmin(sql: Sql, projectId: number, actor: Actor, issuer: string): Promise<[Admin, string]> {
  await lockProject(sql, projectId);
  const admin = (await findFirstAdmin(sql, projectId)) ?? (await createFirstAdmin(sql, projectId, actor));
  return [admin, `${SIGN_IN_LINK_PATH}?token=${await newLinkToken(sql, admin.id, projectId, issuer)}`];
}

/** Returns the link's path. It, and its session, end when `issuer` loses access. */
export function createSignInLink(
  { pool }: Database,
  projectId: number,
  actor: Actor,
  issuer: string = actor.id,
): Promise<string> {
  return inTransaction(pool, async (sql) => {
    const [{ id, name }, path] = await linkToFirstAdmin(sql, projectId, actor, issuer);
    const value = { action: 'created', name };
    await recordAdministration(sql, projectId, actor, { kind: 'sign_in_link', name: id, value });
    return path;
  });
}

/**
 * For the server to print as it starts. It is not recorded, so that a restart leaves the log's root as it was.
 * Once the first admin has an account there is none, and the server's output holds no way in.
 */
export async function createFirstLink({ pool }: Database, projectId: number): Promise<string | undefined> {
  if ((await findFirstAdmin(pool, projectId))?.email) return undefined;
  const [, path] = await inTransaction(pool, (sql) => linkToFirstAdmin(sql, projectId, SERVER, SERVER.id));
  return path;
}

/** Undefined if the token is unknown, used or expired. */
export async function spendSignInLink(sql: Sql, token: string): Promise<SessionStart | undefined> {
  const { rows } = await sql.query<SessionStart>(
    `DELETE FROM sign_in_links WHERE token_hash = $1 AND expires_at > now() AND project_id IS NOT NULL
     RETURNING user_id AS "userId", project_id AS "projectId", issued_by AS "issuedBy"`,
    [hashToken(token)],
  );
  return rows[0];
}

export type Recovery = { email: string } | { project: string };

/** For the server's command line alone, since a password opens every project of that person. Returns a path. */
export async function createRecoveryLink(database: Database, recovery: Recovery): Promise<string> {
  if ('project' in recovery) {
    const project = await database.prisma.project.findUnique({ where: { slug: recovery.project } });
    if (!project) throw new HearsayError('not_found', `There is no project "${recovery.project}".`);
    return createSignInLink(database, project.id, OPERATOR);
  }
  const user = await database.prisma.user.findUnique({ where: { email: recovery.email } });
  if (!user) throw new HearsayError('not_found', `Nobody has the address ${recovery.email}.`);
  return inTransaction(database.pool, async (sql) => {
    await recordInEachProject(sql, user.id, OPERATOR, 'recovery_issued');
    return `${pagePaths.recover}?token=${await newLinkToken(sql, user.id, null, OPERATOR.id)}`;
  });
}

/** `hashPassword` is slow, so it runs only for a token that exists, and outside the transaction. */
export async function spendRecoveryLink(
  { pool }: Database,
  token: string,
  hashPassword: () => Promise<string>,
): Promise<{ id: string; email: string }> {
  const find = async (sql: Sql): Promise<{ id: string; name: string; email: string }> => {
    const { rows } = await sql.query(
      `SELECT users.id, name, email FROM sign_in_links JOIN users ON users.id = user_id
       WHERE token_hash = $1 AND expires_at > now() AND project_id IS NULL FOR UPDATE OF sign_in_links`,
      [hashToken(token)],
    );
    if (!rows[0]) throw new HearsayError('not_found', 'This link has been used or has expired. Ask for a new one.');
    return rows[0];
  };
  await find(pool);
  const passwordHash = await hashPassword();
  return inTransaction(pool, async (sql) => {
    const { id, name, email } = await find(sql);
    await replacePassword(sql, id, passwordHash);
    await recordInEachProject(sql, id, { kind: 'person', id, name }, 'recovered');
    return { id, email };
  });
}
