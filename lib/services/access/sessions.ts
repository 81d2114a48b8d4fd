import type { Session } from '../../protocol/access.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { AccountSession } from '../../protocol/people.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Database } from '../../store/database/open.ts';
import type { Project } from '../caller.ts';
import { hashToken } from './token.ts';

export type Person = Session['user'] & {
  sessionId: string;
  /** The key or person whose sign-in link started the session. */
  issuer: string | null;
  projects: (Project & Session['projects'][number])[];
};

/** An admin key can ask for a link, so the record does not pass off its holder as the person. */
export function actorOfPerson({ id, name, email, byLink }: Pick<Person, 'id' | 'name' | 'email' | 'byLink'>): Actor {
  return { kind: 'person', id, name: byLink && email ? `${name} (by sign-in link)` : name };
}

/**
 * Every call from a page asks this, so it is one query. Nothing is cached, so a revoked session or a changed role
 * holds at once in every process. A member of a project has the same role in its side projects.
 */
export async function findPerson({ pool }: Database, token: string): Promise<Person | undefined> {
  const { rows } = await pool.query<Person>({
    name: 'find-person',
    text: `SELECT users.id, users.name, email, sessions.id AS "sessionId", issued_by AS issuer,
           sessions.project_id IS NOT NULL AS "byLink", (
             SELECT coalesce(json_agg(json_build_object(
               'id', projects.id, 'slug', projects.slug, 'name', projects.name, 'role', role, 'parent', parents.slug
             ) ORDER BY coalesce(projects.parent_id, projects.id), projects.id), '[]')
             FROM memberships
             JOIN projects ON projects.id = memberships.project_id OR projects.parent_id = memberships.project_id
             LEFT JOIN projects parents ON parents.id = projects.parent_id
             WHERE user_id = users.id AND memberships.project_id = coalesce(sessions.project_id, memberships.project_id)
           ) AS projects
           FROM sessions JOIN users ON users.id = sessions.user_id
           WHERE token_hash = $1 AND expires_at > now()`,
    values: [hashToken(token)],
  });
  return rows[0];
}

export async function listSessions({ prisma }: Database, person: Person): Promise<AccountSession[]> {
  const sessions = await prisma.session.findMany({
    where: { userId: person.id, expiresAt: { gt: new Date() } },
    orderBy: { createdAt: 'desc' },
    take: 200,
  });
  return sessions.map(({ id, projectId, userAgent, createdAt, expiresAt }) => ({
    id,
    current: id === person.sessionId,
    byLink: projectId !== null,
    userAgent: userAgent || null,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt.toISOString(),
  }));
}

export async function endSession({ prisma }: Database, person: Person, id: string): Promise<void> {
  const { count } = await prisma.session.deleteMany({ where: { id, userId: person.id } });
  if (count === 0) throw new HearsayError('not_found', 'You have no such session.');
}

export async function endOtherSessions({ prisma }: Database, person: Person): Promise<void> {
  await prisma.session.deleteMany({ where: { userId: person.id, id: { not: person.sessionId } } });
}

export async function sweepExpired({ pool }: Database): Promise<void> {
  for (const table of ['sessions', 'sign_in_links', 'verifications'])
    await pool.query(`DELETE FROM ${table} WHERE expires_at < now()`);
}
