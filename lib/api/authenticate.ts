import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { HearsayError } from '../protocol/errors.ts';
import { PROJECT_HEADER } from '../protocol/paths.ts';
import { findPerson, type Person } from '../services/access/sessions.ts';
import type { Caller } from '../services/caller.ts';
import type { Server } from './route.ts';

export const SESSION_COOKIE = 'hearsay_session';

export async function personOf(http: Context, { services }: Server): Promise<Person> {
  const token = getCookie(http, SESSION_COOKIE);
  const person = token && (await findPerson(services.database, token));
  if (!person) throw new HearsayError('unauthenticated', 'The session is missing or has ended. Sign in again.');
  return person;
}

export async function callerOf(http: Context, server: Server): Promise<Caller> {
  const authorization = http.req.header('authorization');
  // Another site's page cannot set this header, so a cookie counts only with it: that is the defence against CSRF.
  const slug = http.req.header(PROJECT_HEADER);
  if (slug !== undefined && !authorization?.match(/^bearer /i)) {
    const { id, name, projects } = await personOf(http, server);
    const project = projects.find((candidate) => candidate.slug === slug);
    if (!project) throw new HearsayError('forbidden', 'You are not a member of that project.');
    return { project, role: project.role, id, actor: { kind: 'person', id, name } };
  }
  const token = authorization?.match(/^bearer +(.+)$/i)?.[1];
  if (!token) throw new HearsayError('unauthenticated', 'Send a key as `Authorization: Bearer <key>`.');
  const caller = await server.keys.authenticate(token);
  if (!caller) throw new HearsayError('unauthenticated', 'The key is unknown or has been revoked.');
  return caller;
}
