import { z } from 'zod';
import { projectSchema } from '../../protocol/access.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { pagePaths } from '../../protocol/paths.ts';
import {
  administrationEntrySchema,
  administrationFacetsSchema,
  administrationQuerySchema,
  displayNameSchema,
  invitationInputSchema,
  invitationSchema,
  memberRoleSchema,
  memberSchema,
  newInvitationSchema,
} from '../../protocol/people.ts';
import { MEMBER_ROLES } from '../../protocol/people-limits.ts';
import { pageOf, pageQuerySchema } from '../../protocol/views.ts';
import { administrationFacets, listAdministration } from '../../services/access/administration.ts';
import { invite, listInvitations, revokeInvitation } from '../../services/access/invitations.ts';
import { changeMember, listMembers } from '../../services/access/members.ts';
import { renameProject } from '../../services/access/projects.ts';
import { ADMINS, type Route, route } from '../route.ts';

const params = z.object({ id: nameSchema });

export const peopleRoutes: Route[] = [
  route({
    method: 'PUT',
    path: '/api/v1/project',
    operationId: 'renameProject',
    summary: 'Rename the project; its slug stays',
    roles: ADMINS,
    body: z.strictObject({ name: displayNameSchema }),
    answer: projectSchema,
    handle: ({ caller, body }, { services }) => renameProject(services, caller, body.name),
  }),
  route({
    method: 'GET',
    path: '/api/v1/members',
    operationId: 'listMembers',
    summary: 'List the people of the project, by name',
    roles: MEMBER_ROLES,
    query: pageQuerySchema,
    answer: pageOf(memberSchema),
    handle: ({ caller, query }, { services }) => listMembers(services.database.pool, caller.project, query),
  }),
  route({
    method: 'PUT',
    path: '/api/v1/members/{id}',
    operationId: 'setMemberRole',
    summary: "Change a member's role; the last admin keeps theirs",
    roles: ADMINS,
    params,
    body: z.strictObject({ role: memberRoleSchema }),
    answer: memberSchema,
    handle: ({ caller, params: { id }, body }, { services }) => changeMember(services.database, caller, id, body.role),
  }),
  route({
    method: 'DELETE',
    path: '/api/v1/members/{id}',
    operationId: 'removeMember',
    summary: 'Remove a member, unless they are the last admin',
    roles: ADMINS,
    params,
    answer: memberSchema,
    handle: ({ caller, params: { id } }, { services }) => changeMember(services.database, caller, id, null),
  }),
  route({
    method: 'POST',
    path: '/api/v1/invitations',
    operationId: 'createInvitation',
    summary: 'Invite someone, and get the link to pass on to them',
    roles: ADMINS,
    body: invitationInputSchema,
    answer: newInvitationSchema,
    async handle({ caller, body }, { services, origin }) {
      const { token, ...invitation } = await invite(services.database, caller, body);
      return { ...invitation, url: `${origin}${pagePaths.invitation}?token=${token}` };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/invitations',
    operationId: 'listInvitations',
    summary: 'List the invitations that have not been accepted',
    roles: ADMINS,
    query: pageQuerySchema,
    answer: pageOf(invitationSchema),
    handle: ({ caller, query }, { services }) => listInvitations(services.database.pool, caller.project, query),
  }),
  route({
    method: 'DELETE',
    path: '/api/v1/invitations/{id}',
    operationId: 'revokeInvitation',
    summary: 'Revoke an invitation',
    roles: ADMINS,
    params,
    answer: invitationSchema,
    handle: ({ caller, params: { id } }, { services }) => revokeInvitation(services.database, caller, id),
  }),
  route({
    method: 'GET',
    path: '/api/v1/administration',
    operationId: 'listAdministration',
    summary: 'List changes to agents, the policy, keys, members and settings, and exports, newest first',
    roles: MEMBER_ROLES,
    query: administrationQuerySchema,
    answer: pageOf(administrationEntrySchema),
    handle: ({ caller, query }, { services }) => listAdministration(services.database.pool, caller.project, query),
  }),
  route({
    method: 'GET',
    path: '/api/v1/administration/facets',
    operationId: 'readAdministrationFacets',
    summary: 'Read the kinds and the actors that the administration log holds',
    roles: MEMBER_ROLES,
    answer: administrationFacetsSchema,
    handle: ({ caller }, { services }) => administrationFacets(services.database.pool, caller.project),
  }),
];
