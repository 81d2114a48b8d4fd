import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import { pagePaths } from '../../protocol/paths.ts';
import { returnPath, signInPath } from '../../protocol/return-path.ts';
import type { Link } from '../../protocol/views.ts';
import { PROVIDER_ID } from '../../services/access/better-auth.ts';
import { sweepExpired } from '../../services/access/sessions.ts';
import type { Server } from '../route.ts';
import type { BrowserRoute, Visit } from './visit.ts';

/** The provider's page, which will send the browser back to one of these two. */
async function providerLink(
  visit: Visit,
  { authenticator, origin, services }: Server,
  endpoint: 'signInSocial' | 'linkSocialAccount',
  { onSuccess, onError }: { onSuccess: string; onError: string },
): Promise<Link> {
  const { api } = await authenticator.singleSignOn();
  await sweepExpired(services.database);
  const redirects = { callbackURL: origin + onSuccess, errorCallbackURL: origin + onError };
  const { url } = await visit
    .call(api[endpoint], { provider: PROVIDER_ID, disableRedirect: true, ...redirects })
    .catch((error: { statusCode?: number }) => {
      if (error.statusCode !== 404) throw error;
      throw new HearsayError('unavailable', "The sign-on provider cannot be reached. The server's log says why.");
    });
  return { url };
}

export const singleSignOnRoutes: BrowserRoute[] = [
  {
    method: 'POST',
    path: '/api/v1/single-sign-on',
    async handle(visit, server) {
      const { next } = await visit.body(z.object({ next: z.string().optional() }));
      return providerLink(visit, server, 'signInSocial', { onSuccess: returnPath(next), onError: signInPath(next) });
    },
  },
  {
    method: 'POST',
    path: '/api/v1/account/single-sign-on',
    async handle(visit, server) {
      await visit.owner();
      await visit.body(z.object({}));
      const { account } = pagePaths;
      return providerLink(visit, server, 'linkSocialAccount', { onSuccess: account, onError: account });
    },
  },
  {
    method: 'GET',
    path: `/api/auth/callback/${PROVIDER_ID}`,
    handle: async ({ http }, { authenticator }) => (await authenticator.singleSignOn()).handler(http.req.raw),
  },
];
