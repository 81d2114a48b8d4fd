import { z } from 'zod';
import type { Session } from '../../protocol/access.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { pagePaths, SIGN_IN_LINK_PATH } from '../../protocol/paths.ts';
import {
  displayNameSchema,
  emailSchema,
  newPasswordSchema,
  passwordSchema,
  type SignInMethods,
} from '../../protocol/people.ts';
import { hashPassword } from '../../services/access/better-auth.ts';
import { acceptInvitation, readOffer } from '../../services/access/invitations.ts';
import { spendRecoveryLink, spendSignInLink } from '../../services/access/links.ts';
import { refuseOtherSites } from '../authenticate.ts';
import type { BrowserRoute } from './visit.ts';

const tokenSchema = z.object({ token: z.string() });

export const signInRoutes: BrowserRoute[] = [
  {
    method: 'GET',
    path: '/api/v1/session',
    async handle(visit): Promise<Session> {
      const { id, name, email, byLink, projects } = await visit.person();
      return { user: { id, name, email, byLink }, projects: projects.map(({ id: _, ...project }) => project) };
    },
  },
  {
    method: 'POST',
    path: '/api/v1/session',
    async handle(visit, { authenticator }) {
      const body = await visit.body(z.object({ email: emailSchema, password: passwordSchema }));
      const { api } = await authenticator.local();
      const refusal = new HearsayError('unauthenticated', 'The e-mail address or the password is wrong.');
      await visit.tryPassword(body.email, () => visit.call(api.signInEmail, body), refusal);
    },
  },
  {
    method: 'DELETE',
    path: '/api/v1/session',
    async handle(visit, { authenticator }) {
      refuseOtherSites(visit.http);
      await visit.call((await authenticator.local()).api.signOut, {});
    },
  },
  {
    method: 'GET',
    path: '/api/v1/sign-in-methods',
    handle: async (_visit, { authenticator }): Promise<SignInMethods> => ({
      provider: authenticator.settings.oidc?.name ?? null,
    }),
  },
  {
    method: 'GET',
    path: SIGN_IN_LINK_PATH,
    async handle(visit, { services }) {
      // A link checker's HEAD must not spend the link.
      if (visit.http.req.method === 'HEAD') return;
      const start = await spendSignInLink(services.database.pool, visit.http.req.query('token') ?? '');
      if (start) await visit.startSession(start);
      return visit.http.redirect(start ? '/' : `${pagePaths.signIn}?link=expired`, 303);
    },
  },
  {
    method: 'POST',
    path: '/api/v1/recovery',
    async handle(visit, { services }) {
      const { token, password } = await visit.body(tokenSchema.extend({ password: newPasswordSchema }));
      const { id, email } = await spendRecoveryLink(services.database, token, () => hashPassword(password));
      await visit.startSession({ userId: id }, email);
    },
  },
  {
    method: 'GET',
    path: '/api/v1/invitation',
    handle: ({ http }, { services }) => readOffer(services.database.pool, http.req.query('token') ?? ''),
  },
  {
    method: 'POST',
    path: '/api/v1/invitation/sign-up',
    async handle(visit, { services: { database } }) {
      const { token, name, password } = await visit.body(
        tokenSchema.extend({ name: displayNameSchema, password: newPasswordSchema }),
      );
      const { email } = await readOffer(database.pool, token);
      const newcomer = { name, passwordHash: await hashPassword(password) };
      const { userId, project } = await acceptInvitation(database, token, newcomer);
      await visit.startSession({ userId }, email);
      return project;
    },
  },
  {
    method: 'POST',
    path: '/api/v1/invitation/accept',
    async handle(visit, { services }) {
      const person = await visit.owner();
      return (await acceptInvitation(services.database, (await visit.body(tokenSchema)).token, person)).project;
    },
  },
];
