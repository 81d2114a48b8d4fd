import { expect } from '@playwright/test';
import type { ScratchServer } from '../../lib/cli/scratch-server.ts';
import { ROLES, type Role } from '../../lib/protocol/access.ts';
import { PROJECT_HEADER } from '../../lib/protocol/paths.ts';
import { MEMBER_ROLES } from '../../lib/protocol/people-limits.ts';
import { PROJECT } from '../support/fixtures.ts';
import { PASSWORD } from '../support/people.ts';

type Credentials = Record<string, string>;

export type Visitor = {
  name: string;
  headers: Credentials;
  /** Its role in the project that its credentials name. */
  role?: Role;
  session?: 'owner' | 'first admin' | 'link';
  /** Belongs to the other project, and must learn nothing of the first. */
  isOutsider?: boolean;
};

export function send(
  server: ScratchServer,
  as: Credentials,
  method: string,
  path: string,
  body?: unknown,
): Promise<Response> {
  const headers = { 'content-type': 'application/json', ...as };
  return fetch(new URL(path, `${server.url}/api/v1/`), {
    method,
    headers,
    body: JSON.stringify(body),
    redirect: 'manual',
  });
}

export async function createVisitors(server: ScratchServer): Promise<{ visitors: Visitor[]; otherProject: string }> {
  async function post(as: Credentials, path: string, body = {}): Promise<Record<'key' | 'url' | 'slug', string>> {
    const response = await send(server, as, 'POST', path, body);
    expect(response.status, path).toBe(200);
    return response.json();
  }
  const sessionOf = ({ headers }: Response, project: string): Credentials => ({
    cookie: headers.getSetCookie()[0]?.split(';')[0] ?? '',
    [PROJECT_HEADER]: project,
  });
  async function key(by: Credentials, role: Role): Promise<Credentials> {
    const made = await post(by, 'keys', { name: role, role, agent: role === 'agent' ? 'planner' : undefined });
    return { authorization: `Bearer ${made.key}` };
  }
  async function person(by: Credentials, role: Role, name: string, project = PROJECT): Promise<Credentials> {
    const { url } = await post(by, 'invitations', { email: `${name}@example.com`, role });
    const body = { token: new URL(url).searchParams.get('token'), name, password: PASSWORD };
    return sessionOf(await send(server, {}, 'POST', 'invitation/sign-up', body), project);
  }
  const link = async (by: Credentials, project: string): Promise<Credentials> =>
    sessionOf(await send(server, {}, 'GET', (await post(by, 'sign-in-links')).url), project);

  const admin = { authorization: `Bearer ${server.key}` };
  const visitors: Visitor[] = [
    { name: 'nobody', headers: {} },
    { name: 'an unknown key', headers: { authorization: 'Bearer unknown' } },
    { name: 'an unknown session', headers: { cookie: 'hearsay_session=unknown', [PROJECT_HEADER]: PROJECT } },
    { name: 'a sign-in link', headers: await link(admin, PROJECT), role: 'admin', session: 'first admin' },
  ];
  for (const role of ROLES) visitors.push({ name: `key: ${role}`, headers: await key(admin, role), role });
  for (const role of MEMBER_ROLES)
    visitors.push({ name: `person: ${role}`, headers: await person(admin, role, role), role, session: 'owner' });

  // The other project's first admin is an admin of the first project too, which its key must gain nothing from.
  const founder = await person(admin, 'admin', 'founder');
  const { slug } = await post(founder, 'projects', { name: 'Other' });
  const otherKey = await key({ ...founder, [PROJECT_HEADER]: slug }, 'admin');
  const outsiders: Visitor[] = [
    { name: "the other project's key", headers: otherKey },
    { name: "the other project's admin", headers: await person(otherKey, 'admin', 'other', slug), session: 'owner' },
    { name: "the other project's link", headers: await link(otherKey, slug), session: 'link' },
  ];
  for (const { name, headers, session } of outsiders) {
    visitors.push({ name, headers, session, role: 'admin', isOutsider: true });
    // A key has its own project whatever it names.
    const naming = {
      headers: { ...headers, [PROJECT_HEADER]: PROJECT },
      role: session ? undefined : ('admin' as const),
    };
    visitors.push({ name: `${name}, naming the first`, session, isOutsider: true, ...naming });
  }
  return { visitors, otherProject: slug };
}
