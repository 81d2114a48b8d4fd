// The routes by which a browser signs in and out. They belong to no project, and take no key.
import type { Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { Session } from '../protocol/access.ts';
import { pagePaths } from '../protocol/paths.ts';
import { createSignInToken, SESSION_LIFE_MS, signIn, signOut } from '../services/access/sessions.ts';
import type { Project } from '../services/caller.ts';
import { answerJson } from './answer.ts';
import { personOf, SESSION_COOKIE } from './authenticate.ts';
import type { Server } from './route.ts';

const SIGN_IN_PATH = '/api/sign-in';

export async function signInLink({ services, origin }: Server, project: Project): Promise<string> {
  return `${origin}${SIGN_IN_PATH}?token=${await createSignInToken(services.database, project)}`;
}

export function mountSessionRoutes(app: Hono, server: Server): void {
  const { database } = server.services;
  const cookie = { path: '/', httpOnly: true, sameSite: 'Lax', secure: server.origin.startsWith('https:') } as const;

  app.get(SIGN_IN_PATH, async (http) => {
    http.header('cache-control', 'no-store');
    // A link checker's HEAD must not spend the link.
    if (http.req.method === 'HEAD') return http.body(null);
    const session = await signIn(database, http.req.query('token') ?? '');
    if (session) setCookie(http, SESSION_COOKIE, session, { ...cookie, maxAge: SESSION_LIFE_MS / 1000 });
    return http.redirect(session ? '/' : `${pagePaths.signIn}?link=expired`, 303);
  });

  app.get('/api/v1/session', async (http) => {
    const { projects, ...user } = await personOf(http, server);
    return answerJson({
      user,
      projects: projects.map(({ slug, name, role }) => ({ slug, name, role })),
    } satisfies Session);
  });

  app.delete('/api/v1/session', async (http) => {
    await signOut(database, getCookie(http, SESSION_COOKIE) ?? '');
    deleteCookie(http, SESSION_COOKIE, cookie);
    return http.json({});
  });
}
