import { z } from 'zod';
import { idSchema, listOf, nameSchema, uriSchema } from './fields.ts';
import { trustSchema } from './trust.ts';

const publicKeySchema = z.object({
  kty: z.literal('OKP'),
  crv: z.literal('Ed25519'),
  x: z.string().regex(/^[\w-]{43}$/, 'must be 32 bytes in base64url'),
  d: z.never('is the private key: send only the public half').optional(),
});

/** Strict, because a misspelt `controls` or `publicKey` would silently drop a protection. */
export const registrationSchema = z
  .strictObject({
    trust: trustSchema,
    tools: listOf(idSchema).optional(),
    controls: listOf(uriSchema).optional().describe('URI prefixes of the sources that it can write to.'),
    publicKey: publicKeySchema.optional(),
  })
  .meta({ id: 'Registration' });
export type Registration = z.infer<typeof registrationSchema>;

export const agentSchema = registrationSchema.extend({ id: nameSchema }).meta({ id: 'Agent' });
export type Agent = z.infer<typeof agentSchema>;

export const ROLES = ['runtime', 'agent', 'viewer', 'reviewer', 'admin'] as const;
const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

export const keyInputSchema = z
  .strictObject({ name: nameSchema, role: roleSchema, agent: nameSchema.optional() })
  .refine(({ role, agent }) => role !== 'agent' || agent, { path: ['agent'], message: 'is required for an agent key' })
  .refine(({ role, agent }) => !agent || role === 'agent' || role === 'reviewer', {
    path: ['agent'],
    message: 'only an agent or reviewer key can be bound to an agent',
  });
export type KeyInput = z.infer<typeof keyInputSchema>;

export const newKeySchema = z.object({ id: z.string(), key: z.string().describe('Shown only this once.') });
export type NewKey = z.infer<typeof newKeySchema>;

export const keySummarySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    role: roleSchema,
    agent: z.string().nullable(),
    createdBy: z.string(),
    orphaned: z.boolean().describe('It still works, and the person or key that made it is no longer an admin.'),
    createdAt: z.string(),
    lastUsedAt: z.string().nullable().describe('To within a minute.'),
    revokedAt: z.string().nullable(),
  })
  .meta({ id: 'Key' });
export type KeySummary = z.infer<typeof keySummarySchema>;

export const projectSchema = z.object({ slug: z.string(), name: z.string() }).meta({ id: 'Project' });
export type ProjectSummary = z.infer<typeof projectSchema>;

export type Session = {
  user: {
    id: string;
    name: string;
    /** Null until a first admin has set one, with a password. */
    email: string | null;
    /** A session that a sign-in link started opens one project, and cannot change the account. */
    byLink: boolean;
  };
  /** `parent` is the slug of the project whose made-up tasks a side project holds. */
  projects: (ProjectSummary & { role: Role; parent: string | null })[];
};
