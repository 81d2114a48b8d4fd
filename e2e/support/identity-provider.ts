import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'hearsay', client_secret: 'secret-of-the-tests' };
const SIGN_IN_FORM = '<form method="post"><input name="login" aria-label="Login"><button>Continue</button></form>';

export type IdentityProvider = { env: Record<string, string>; stop(): void };

/** oidc-provider on loopback. Any login works, as `<login>@example.com`, verified unless it starts with "unverified". */
export async function identityProvider(hearsayUrl: string): Promise<IdentityProvider> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${hearsayUrl}/api/auth/callback/oidc`] }],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['cookie-key-of-the-tests'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'] },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    // Its own sign-in page loads a font from another host.
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, name: sub, email: `${sub}@example.com`, email_verified: !sub.startsWith('unverified') }),
    }),
  });
  const serveProvider = provider.callback();
  server.on('request', async (request, response) => {
    if (!request.url?.startsWith('/interaction/')) return serveProvider(request, response);
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(SIGN_IN_FORM);
    const accountId = new URLSearchParams(await text(request)).get('login') ?? '';
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid email profile');
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return {
    env: {
      HEARSAY_OIDC_ISSUER: issuer,
      HEARSAY_OIDC_CLIENT_ID: CLIENT.client_id,
      HEARSAY_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      HEARSAY_OIDC_NAME: 'Example ID',
    },
    stop: () => server.close().closeAllConnections(),
  };
}
