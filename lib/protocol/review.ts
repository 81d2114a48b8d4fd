import { z } from 'zod';
import { evidenceSchema, idSchema, listOf, nameSchema } from './fields.ts';

export const REVIEW_ACTIONS = ['reopen', 'approve', 'uphold'] as const;
export type ReviewAction = (typeof REVIEW_ACTIONS)[number];

const reason = z.string().regex(/\S/, 'must not be blank');
const evidence = listOf(evidenceSchema).refine((list) => list.length > 0, 'needs at least one item');

export const revisionSchema = z
  .string()
  .optional()
  .describe("The request's `revision` as it was read. If another review has come since, the answer is 409.");
export const takeOverSchema = z.boolean().optional().describe('Acts although the request is assigned to another.');

const conditions = { revision: revisionSchema, takeOver: takeOverSchema };

export const reviewInputSchemas = {
  reopen: z.object({
    reason,
    evidence,
    event: idSchema.optional().describe('A withheld message to judge now, as the attempt.'),
    ...conditions,
  }),
  approve: z.object({
    reason,
    evidence,
    event: idSchema.describe('The message with the ask, or the refused plan or call.'),
    ...conditions,
  }),
  uphold: z.object({ reason, evidence: listOf(evidenceSchema).default([]), ...conditions }),
};
export type ReviewInput = { reason: string; evidence: z.infer<typeof evidenceSchema>[]; event?: string };
/** A review, with the conditions on which it is made. They do not go on the record. */
export type ReviewCall = ReviewInput & { revision?: string; takeOver?: boolean };

/** `supervisor` is an agent with a reviewer key; `key` is a key that names no agent. */
export const actorSchema = z
  .object({ kind: z.enum(['person', 'supervisor', 'key', 'server']), id: z.string(), name: z.string() })
  .meta({ id: 'Actor' });
export type Actor = z.infer<typeof actorSchema>;

export const assignmentSchema = z
  .object({ to: actorSchema, expiresAt: z.string(), mine: z.boolean().describe('Whether the caller holds it.') })
  .meta({ id: 'Assignment' });
export type Assignment = z.infer<typeof assignmentSchema>;

type ReviewOf = { task: string; request: string; action: ReviewAction; reviewer: Actor };

export function newReviewEvent(
  { task, request, action, reviewer }: ReviewOf,
  input: ReviewInput,
): z.infer<typeof reviewEventSchema> {
  const [id, at] = [`review-${crypto.randomUUID()}`, new Date().toISOString()];
  return { type: 'review', id, task, at, by: reviewer.name, reviewer, request, action, ...input };
}

export const reviewEventSchema = z
  .object({
    type: z.literal('review'),
    id: idSchema,
    task: nameSchema,
    at: z.string(),
    by: z.string().describe("The reviewer's name, or the supervisor's agent id."),
    reviewer: actorSchema,
    request: z.string(),
    action: z.enum(REVIEW_ACTIONS),
    reason: z.string(),
    evidence: z.array(evidenceSchema),
    event: idSchema.optional(),
  })
  .meta({ id: 'ReviewEvent' });
