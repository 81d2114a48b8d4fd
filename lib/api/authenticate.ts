import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { HearsayError } from '../protocol/errors.ts';
import { PROJECT_HEADER } from '../protocol/paths.ts';
import { cookieName } from '../services/access/better-auth.ts';
import { actorOfPerson, findPerson, type Person } from '../services/access/sessions.ts';
import type { Caller } from '../services/caller.ts';
import type { Sql } from '../store/sql.ts';
import { headerOf } from './header.ts';
import type { Server } from './route.ts';

/** A second defence against CSRF, for when a proxy's CORS headers have let another site's script past the first. */
export function refuseOtherSites(http: Context): void {
  if (/^(cross|same)-site$/.test(http.req.header('sec-fetch-site') ?? ''))
    throw new HearsayError('forbidden', "Another site's page cannot use your session.");
}

export async function personOf(http: Context, { services, origin }: Server): Promise<Person> {
  refuseOtherSites(http);
  // better-auth's signature follows the dot. It adds nothing here: the token is random, and only its hash is stored.
  const [token] = getCookie(http, cookieName(origin, 'session'))?.split('.') ?? [];
  const person = token && (await findPerson(services.database, token));
  if (!person) throw new HearsayError('unauthenticated', 'The session is missing or has ended. Sign in again.');
  return person;
}

/** A key is looked up on `sql`, if that is given. */
export async function callerOf(http: Context, server: Server, sql?: Sql): Promise<Caller> {
  const authorization = headerOf(http, 'authorization');
  // Another site's page cannot set this header, so a cookie counts only with it: that is the defence against CSRF.
  const slug = headerOf(http, PROJECT_HEADER);
  if (slug !== undefined && !authorization?.match(/^bearer /i)) {
    const person = await personOf(http, server);
    const project = person.projects.find((candidate) => candidate.slug === slug);
    if (!project) throw new HearsayError('forbidden', 'You are not a member of that project.');
    const { id, issuer } = person;
    return { project, role: project.role, id, actor: actorOfPerson(person), ...(issuer && { issuer }) };
  }
  const token = authorization?.match(/^bearer +(.+)$/i)?.[1];
  if (!token) throw new HearsayError('unauthenticated', 'Send a key as `Authorization: Bearer <key>`.');
  const caller = await server.keys.authenticate(token, sql);
  if (!caller) throw new HearsayError('unauthenticated', 'The key is unknown or has been revoked.');
  return caller;
}
