// The routes by which a browser signs in and keeps its account. better-auth's own are not mounted, but for one callback.
import type { Context, Hono } from 'hono';
import { TooManyAttempts } from '../../services/access/attempts.ts';
import { answerJson } from '../answer.ts';
import type { Server } from '../route.ts';
import { accountRoutes } from './account.ts';
import { signInRoutes } from './sign-in.ts';
import { singleSignOnRoutes } from './single-sign-on.ts';
import { type BrowserRoute, Visit } from './visit.ts';

/** True behind a TLS proxy even if `HEARSAY_PUBLIC_URL` is unset. A client that lies here only loses its own cookie. */
function cameOverTls({ req }: Context): boolean {
  return [req.header('origin'), req.header('x-forwarded-proto')].some((value) => value?.startsWith('https'));
}

async function serve(route: BrowserRoute, visit: Visit, server: Server): Promise<Response> {
  const result = await route.handle(visit, server).catch((error) => {
    if (!(error instanceof TooManyAttempts)) throw error;
    const refusal = answerJson({ error: error.problem }, 429);
    refusal.headers.set('retry-after', String(error.seconds));
    return refusal;
  });
  const response = result instanceof Response ? result : answerJson(result ?? {});
  response.headers.set('cache-control', 'no-store');
  for (const cookie of visit.cookies) {
    const lacksSecure = cameOverTls(visit.http) && !cookie.includes('; Secure');
    response.headers.append('set-cookie', lacksSecure ? `${cookie}; Secure` : cookie);
  }
  return response;
}

export function mountBrowserRoutes(app: Hono, server: Server): void {
  for (const route of [...signInRoutes, ...singleSignOnRoutes, ...accountRoutes])
    app.on(route.method, route.path, (http) =>
      server.admission.admit('visitors', {}, (hold) => serve(route, new Visit(http, server, hold), server)),
    );
}
