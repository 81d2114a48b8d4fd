import { randomUUID } from 'node:crypto';
import { HearsayError } from '../../protocol/errors.ts';
import type { Database } from '../../store/database/open.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import { recordInEachProject } from './administration.ts';
import { actorOfPerson, type Person } from './sessions.ts';

export type Credentials = { name: string; email: string; passwordHash: string };

const UNIQUE_VIOLATION = '23505';

function refuseTakenEmail(error: { code?: string }): never {
  if (error.code !== UNIQUE_VIOLATION) throw error;
  throw new HearsayError('wrong_state', 'That e-mail address already has an account. Sign in to it instead.', 'email');
}

/** Whoever was signed in, or held a link, under the old password is so no longer. The row is as better-auth reads it. */
export async function replacePassword(sql: Sql, userId: string, passwordHash: string): Promise<void> {
  await sql.query(
    `INSERT INTO accounts (id, user_id, provider_id, account_id, password) VALUES ($1, $2, 'credential', $2, $3)
     ON CONFLICT (provider_id, account_id) DO UPDATE SET password = $3, updated_at = now()`,
    [randomUUID(), userId, passwordHash],
  );
  for (const table of ['sessions', 'sign_in_links'])
    await sql.query(`DELETE FROM ${table} WHERE user_id = $1`, [userId]);
}

/** Never touches an existing account. Returns the new person's id. */
export async function createAccount(sql: Sql, { name, email, passwordHash }: Credentials): Promise<string> {
  const id = randomUUID();
  await sql.query('INSERT INTO users (id, name, email) VALUES ($1, $2, $3)', [id, name, email]).catch(refuseTakenEmail);
  await replacePassword(sql, id, passwordHash);
  return id;
}

/**
 * Gives a first admin an e-mail address and a password, once. Until then they belong to one project only, so whoever
 * does this gains nothing that their link did not give them.
 */
export function claimAccount({ pool }: Database, person: Person, credentials: Credentials): Promise<void> {
  const { name, email, passwordHash } = credentials;
  if (!person.projects.some(({ parent }) => parent === null))
    throw new HearsayError('forbidden', 'An account belongs to a real project, and this link opens none.');
  return inTransaction(pool, async (sql) => {
    const { rowCount } = await sql
      .query('UPDATE users SET name = $2, email = $3 WHERE id = $1 AND email IS NULL', [person.id, name, email])
      .catch(refuseTakenEmail);
    if (rowCount === 0)
      throw new HearsayError('forbidden', 'This account is already set up. Sign in with its password.');
    await replacePassword(sql, person.id, passwordHash);
    await recordInEachProject(sql, person.id, { kind: 'person', id: person.id, name }, 'set_up');
  });
}

/** The name is what the record calls them, so a change of it is on the record too. */
export function renamePerson({ pool }: Database, person: Person, name: string): Promise<void> {
  return inTransaction(pool, async (sql) => {
    const { rowCount } = await sql.query('UPDATE users SET name = $2 WHERE id = $1 AND name <> $2', [person.id, name]);
    if (rowCount) await recordInEachProject(sql, person.id, actorOfPerson(person), 'renamed');
  });
}

export async function waysToSignIn({ prisma }: Database, { id }: Person): Promise<string[]> {
  const accounts = await prisma.account.findMany({ where: { userId: id }, select: { providerId: true } });
  return accounts.map(({ providerId }) => providerId);
}
