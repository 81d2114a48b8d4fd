import type { Role, Session } from '../../protocol/access.ts';
import type { Database } from '../../store/database/open.ts';
import type { Project } from '../caller.ts';
import { hashToken, newToken } from './token.ts';

const LINK_LIFE_MS = 15 * 60 * 1000;
export const SESSION_LIFE_MS = 14 * 24 * 60 * 60 * 1000;

export type Person = Session['user'] & { projects: (Project & Session['projects'][number])[] };

/** Returns a token that signs one browser in, once, as the project's first admin. */
export async function createSignInToken({ prisma }: Database, project: Project): Promise<string> {
  // The id is fixed, so that two servers starting together make one admin.
  const userId = `first-admin-${project.id}`;
  await prisma.user.createMany({ data: { id: userId, name: 'Admin' }, skipDuplicates: true });
  await prisma.membership.createMany({ data: { userId, projectId: project.id, role: 'admin' }, skipDuplicates: true });
  const expired = { where: { expiresAt: { lt: new Date() } } };
  await prisma.signInLink.deleteMany(expired);
  await prisma.session.deleteMany(expired);

  const token = newToken('hsl');
  await prisma.signInLink.create({
    data: { tokenHash: hashToken(token), userId, expiresAt: new Date(Date.now() + LINK_LIFE_MS) },
  });
  return token;
}

/** Spends a sign-in token for a session's token; undefined if it is unknown, used or expired. */
export async function signIn({ prisma }: Database, linkToken: string): Promise<string | undefined> {
  const where = { tokenHash: hashToken(linkToken), expiresAt: { gt: new Date() } };
  const link = await prisma.signInLink.findFirst({ where });
  // Of two browsers with the same link, the one that deletes it wins.
  if (!link || (await prisma.signInLink.deleteMany({ where })).count === 0) return undefined;
  const token = newToken('hss');
  await prisma.session.create({
    data: { tokenHash: hashToken(token), userId: link.userId, expiresAt: new Date(Date.now() + SESSION_LIFE_MS) },
  });
  return token;
}

export async function signOut({ prisma }: Database, token: string): Promise<void> {
  await prisma.session.deleteMany({ where: { tokenHash: hashToken(token) } });
}

/** A member of a project has the same role in its side projects. Every page asks this, so it is one query. */
export async function findPerson({ pool }: Database, token: string): Promise<Person | undefined> {
  const { rows } = await pool.query<{
    userId: string;
    userName: string;
    id: number;
    slug: string;
    name: string;
    role: Role;
  }>(
    `SELECT users.id AS "userId", users.name AS "userName", projects.id, projects.slug, projects.name, memberships.role
     FROM sessions
     JOIN users ON users.id = sessions.user_id
     JOIN memberships ON memberships.user_id = users.id
     JOIN projects ON memberships.project_id IN (projects.id, projects.parent_id)
     WHERE token_hash = $1 AND expires_at > $2 ORDER BY projects.id`,
    [hashToken(token), new Date()],
  );
  const [first] = rows;
  return (
    first && {
      id: first.userId,
      name: first.userName,
      projects: rows.map(({ id, slug, name, role }) => ({ id, slug, name, role })),
    }
  );
}
