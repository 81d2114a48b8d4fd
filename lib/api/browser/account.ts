import { z } from 'zod';
import { HearsayError, parseInput } from '../../protocol/errors.ts';
import { nameSchema } from '../../protocol/fields.ts';
import {
  type Account,
  displayNameSchema,
  emailSchema,
  newPasswordSchema,
  passwordSchema,
} from '../../protocol/people.ts';
import { claimAccount, renamePerson, waysToSignIn } from '../../services/access/accounts.ts';
import { hashPassword, PROVIDER_ID } from '../../services/access/better-auth.ts';
import { createProject } from '../../services/access/projects.ts';
import { endOtherSessions, endSession, listSessions } from '../../services/access/sessions.ts';
import type { BrowserRoute } from './visit.ts';

const namedSchema = z.object({ name: displayNameSchema });

export const accountRoutes: BrowserRoute[] = [
  {
    method: 'GET',
    path: '/api/v1/account',
    async handle(visit, { services: { database }, authenticator }): Promise<Account> {
      const person = await visit.owner();
      const ways = await waysToSignIn(database, person);
      return {
        provider: authenticator.settings.oidc?.name ?? null,
        hasPassword: ways.includes('credential'),
        hasProvider: ways.includes(PROVIDER_ID),
        sessions: await listSessions(database, person),
      };
    },
  },
  {
    method: 'POST',
    path: '/api/v1/account',
    async handle(visit, { services }) {
      const person = await visit.person();
      if (person.email !== null) throw new HearsayError('forbidden', 'This account is already set up.');
      const { password, ...named } = await visit.body(
        namedSchema.extend({ email: emailSchema, password: newPasswordSchema }),
      );
      await claimAccount(services.database, person, { ...named, passwordHash: await hashPassword(password) });
      await visit.startSession({ userId: person.id }, named.email);
    },
  },
  {
    method: 'PUT',
    path: '/api/v1/account',
    handle: async (visit, { services }) =>
      renamePerson(services.database, await visit.owner(), (await visit.body(namedSchema)).name),
  },
  {
    method: 'PUT',
    path: '/api/v1/account/password',
    async handle(visit, { authenticator }) {
      const { email } = await visit.owner();
      const body = await visit.body(z.object({ currentPassword: passwordSchema, newPassword: newPasswordSchema }));
      const { api } = await authenticator.local();
      await visit.tryPassword(
        email,
        () => visit.call(api.changePassword, { ...body, revokeOtherSessions: true }),
        new HearsayError('invalid_input', 'The current password is wrong.', 'currentPassword'),
      );
    },
  },
  {
    method: 'DELETE',
    path: '/api/v1/account/sessions',
    handle: async (visit, { services }) => endOtherSessions(services.database, await visit.owner()),
  },
  {
    method: 'DELETE',
    path: '/api/v1/account/sessions/:id',
    handle: async (visit, { services }) =>
      endSession(services.database, await visit.owner(), parseInput(nameSchema, visit.http.req.param('id'))),
  },
  {
    method: 'POST',
    path: '/api/v1/projects',
    handle: async (visit, { services }) =>
      createProject(services, await visit.owner(), (await visit.body(namedSchema)).name),
  },
];
