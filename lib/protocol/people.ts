import { z } from 'zod';
import { nameSchema } from './fields.ts';
import { MEMBER_ROLES, PASSWORD_LENGTH } from './people-limits.ts';
import { actorSchema } from './review.ts';
import { pageQuerySchema } from './views.ts';

export const memberRoleSchema = z.enum(MEMBER_ROLES);
export const displayNameSchema = z.string().trim().pipe(nameSchema);
export const emailSchema = z.string().trim().toLowerCase().max(254).pipe(z.email('must be an e-mail address'));
export const passwordSchema = z.string().max(PASSWORD_LENGTH.max, `must be at most ${PASSWORD_LENGTH.max} characters`);
export const newPasswordSchema = passwordSchema.min(
  PASSWORD_LENGTH.min,
  `must be at least ${PASSWORD_LENGTH.min} characters`,
);

export const memberSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    email: z.string().nullable(),
    role: memberRoleSchema,
    joinedAt: z.string(),
  })
  .meta({ id: 'Member' });
export type Member = z.infer<typeof memberSchema>;

export const invitationInputSchema = z.strictObject({ email: emailSchema, role: memberRoleSchema });
export type InvitationInput = z.infer<typeof invitationInputSchema>;

export const invitationSchema = z
  .object({ id: z.string(), email: z.string(), role: memberRoleSchema, inviter: z.string(), expiresAt: z.string() })
  .meta({ id: 'Invitation' });
export type Invitation = z.infer<typeof invitationSchema>;

export const newInvitationSchema = invitationSchema.extend({ url: z.string().describe('Shown only this once.') });
export type NewInvitation = z.infer<typeof newInvitationSchema>;

/** What the holder of an invitation's link is told. */
export type InvitationOffer = Omit<Invitation, 'id'> & { project: string; hasAccount: boolean };

/** The name of the single sign-on provider, if there is one. */
export type SignInMethods = { provider: string | null };

export type AccountSession = {
  id: string;
  current: boolean;
  byLink: boolean;
  userAgent: string | null;
  createdAt: string;
  expiresAt: string;
};
export type Account = SignInMethods & { hasPassword: boolean; hasProvider: boolean; sessions: AccountSession[] };

export const administrationEntrySchema = z
  .object({
    version: z.int(),
    at: z.string(),
    actor: actorSchema,
    kind: z.string(),
    name: z.string().describe('What was changed, among the things of its kind.'),
    value: z.unknown(),
    before: z.unknown().describe('The value of the previous entry with this kind and name, or null.'),
  })
  .meta({ id: 'AdministrationEntry' });
export type AdministrationEntry = z.infer<typeof administrationEntrySchema>;

export const administrationQuerySchema = pageQuerySchema.extend({
  kind: nameSchema.optional(),
  actor: nameSchema.optional().describe('The id of a person or a key.'),
});
export type AdministrationQuery = z.infer<typeof administrationQuerySchema>;

export const administrationFacetsSchema = z.object({ kinds: z.array(z.string()), actors: z.array(actorSchema) });
export type AdministrationFacets = z.infer<typeof administrationFacetsSchema>;
