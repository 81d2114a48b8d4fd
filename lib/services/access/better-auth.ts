// better-auth, set up for Hearsay. Its packages load on first use: commands and API-only servers never need them.
import type { BetterAuthOptions, BetterAuthPlugin } from 'better-auth';
import type { GenericOAuthConfig } from 'better-auth/plugins/generic-oauth';
import { z } from 'zod';
import { pagePaths } from '../../protocol/paths.ts';
import { displayNameSchema } from '../../protocol/people.ts';
import { PASSWORD_LENGTH } from '../../protocol/people-limits.ts';
import type { Services } from '../services.ts';
import { withHashedSessions } from './hashed-sessions.ts';
import { acceptAllInvitations, isInvited } from './invitations.ts';

export const PROVIDER_ID = 'oidc';
const SESSION_DAYS = 14;

export type OidcSettings = {
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** What the sign-in button calls it. */
  name: string;
  /** For a provider that controls its addresses and sends no `email_verified`. */
  trustEmail: boolean;
};

export type AuthSetUp = { services: Services; origin: string; secret: string; oidc?: OidcSettings };

export type AuthEndpoint<Body, Answer = unknown> = (input: {
  body: Body;
  headers: Headers;
  returnHeaders: true;
}) => Promise<{ headers: Headers; response: Answer }>;

type Redirects = { provider: string; callbackURL: string; errorCallbackURL: string; disableRedirect: true };
const sessionStartSchema = z.object({
  userId: z.string(),
  projectId: z.int().optional(),
  issuedBy: z.string().optional(),
});
export type SessionStart = z.infer<typeof sessionStartSchema>;

/** All of better-auth that is used. Only the provider's callback reaches `handler`. */
export type BetterAuth = {
  handler: (request: Request) => Promise<Response>;
  api: {
    signInEmail: AuthEndpoint<{ email: string; password: string }>;
    changePassword: AuthEndpoint<{ currentPassword: string; newPassword: string; revokeOtherSessions: true }>;
    signOut: AuthEndpoint<object>;
    signInSocial: AuthEndpoint<Redirects, { url: string }>;
    linkSocialAccount: AuthEndpoint<Redirects, { url: string }>;
    startSession: AuthEndpoint<SessionStart>;
  };
};

/** Over TLS, `__Host-` keeps a sibling subdomain from planting a cookie of this name. */
export function cookieName(origin: string, name: string): string {
  return `${origin.startsWith('https:') ? '__Host-' : ''}hearsay_${name}`;
}

export async function hashPassword(password: string): Promise<string> {
  return (await import('better-auth/crypto')).hashPassword(password);
}

/** Signs in someone whom a link or an invitation has already identified. It has no URL. */
async function sessionStarter(): Promise<BetterAuthPlugin> {
  const { createAuthEndpoint } = await import('better-auth/api');
  const { setSessionCookie } = await import('better-auth/cookies');
  const startSession = createAuthEndpoint.serverOnly({ method: 'POST', body: sessionStartSchema }, async (call) => {
    const { userId, ...confinement } = call.body;
    const user = await call.context.internalAdapter.findUserById(userId);
    if (!user) throw new Error(`There is no person ${userId}.`);
    const session = await call.context.internalAdapter.createSession(userId, false, confinement, true);
    await setSessionCookie(call, { user, session });
  });
  return { id: 'start-session', endpoints: { startSession } };
}

function providerConfig({ issuer, clientId, clientSecret, trustEmail }: OidcSettings): GenericOAuthConfig {
  return {
    providerId: PROVIDER_ID,
    discoveryUrl: `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
    clientId,
    clientSecret,
    authentication: 'basic',
    scopes: ['openid', 'email', 'profile'],
    requireIdTokenVerification: true,
    disableProviderLogout: true,
    // A subject is unique only at its issuer, and the setting may change.
    accountSubject: ({ profile }) => `${issuer} ${z.string().min(1).parse(profile.sub)}`,
    mapProfileToUser: ({ name, email, emailVerified }) => ({
      name: displayNameSchema.safeParse(name).data ?? email ?? '',
      emailVerified: trustEmail || emailVerified,
    }),
  };
}

function options({ services, origin, secret }: AuthSetUp): BetterAuthOptions {
  const { pool } = services.database;
  return {
    baseURL: origin,
    secret,
    telemetry: { enabled: false },
    logger: { level: 'error', log: (_level, message, cause) => services.report('Signing in failed', cause ?? message) },
    onAPIError: { errorURL: origin + pagePaths.signIn },
    // Its limiter counts by a header that clients can write. See attempts.ts.
    rateLimit: { enabled: false },
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    session: {
      expiresIn: SESSION_DAYS * 24 * 60 * 60,
      disableSessionRefresh: true,
      additionalFields: {
        projectId: { type: 'number', required: false, input: false },
        issuedBy: { type: 'string', required: false, input: false },
      },
    },
    verification: { storeIdentifier: 'hashed' },
    // Nobody has proved the address of a password account, so a matching address never opens one.
    account: { updateAccountOnSignIn: false, accountLinking: { disableImplicitLinking: true } },
    user: {
      validateUserInfo: async ({ user, source }) => {
        if (source.action === 'sign-in') return;
        if (!user.emailVerified) return { error: 'email_not_verified' };
        if (source.action === 'create-user' && !(await isInvited(pool, user.email ?? '')))
          return { error: 'not_invited' };
      },
    },
    databaseHooks: {
      user: { create: { after: (user) => acceptAllInvitations(pool, user) } },
      account: {
        create: {
          before: async (account) => ({ data: { ...account, accessToken: null, refreshToken: null, idToken: null } }),
        },
      },
    },
    advanced: {
      disableOriginCheck: false,
      ipAddress: { disableIpTracking: true },
      useSecureCookies: false,
      cookiePrefix: cookieName(origin, 'sign_on'),
      cookies: { session_token: { name: cookieName(origin, 'session') } },
      defaultCookieAttributes: { secure: origin.startsWith('https:') },
    },
  };
}

export async function createBetterAuth(setUp: AuthSetUp): Promise<BetterAuth> {
  const { betterAuth } = await import('better-auth/minimal');
  const { prismaAdapter } = await import('better-auth/adapters/prisma');
  const plugins = [await sessionStarter()];
  if (setUp.oidc) {
    const { genericOAuth } = await import('better-auth/plugins/generic-oauth');
    plugins.push(genericOAuth({ config: [providerConfig(setUp.oidc)] }));
  }
  const adapter = prismaAdapter(setUp.services.database.prisma, { provider: 'postgresql' });
  const database = (all: BetterAuthOptions): ReturnType<typeof adapter> => withHashedSessions(adapter(all));
  return betterAuth({ ...options(setUp), database, plugins }) as unknown as BetterAuth;
}
