import { z } from 'zod';
import { decisionSchema, requestStandingSchema } from './decision.ts';
import { problemSchema } from './errors.ts';
import { eventSchema, modeSchema, outcomeSchema } from './events.ts';
import { isHeldSource } from './evidence-source.ts';
import { idSchema, listOf, nameSchema, uriSchema } from './fields.ts';
import { actorSchema, assignmentSchema, reviewInputSchemas, revisionSchema, takeOverSchema } from './review.ts';
import { MOST_IN_BULK } from './standing.ts';
import { pageQuerySchema, requestSummarySchema } from './views.ts';

export const queueQuerySchema = pageQuerySchema.extend({
  mode: modeSchema.default('guarded').describe('`observed` lists the requests that would have been closed.'),
});
export type QueueQuery = z.infer<typeof queueQuerySchema>;

export const queueItemQuerySchema = queueQuerySchema.extend({ peer: nameSchema.optional() });
export type QueueItemQuery = z.infer<typeof queueItemQuerySchema>;

export const queueItemSchema = requestSummarySchema
  .extend({
    needs: z.enum(['review', 'verification']).describe('`verification`: a claim has waited too long for a verifier.'),
    queuedAt: z.string(),
    assignment: assignmentSchema.optional(),
  })
  .meta({ id: 'QueueItem' });
export type QueueItem = z.infer<typeof queueItemSchema>;

const countSchema = z.object({ count: z.int(), more: z.boolean().describe('Whether counting stopped at its limit.') });
export type Count = z.infer<typeof countSchema>;

export const queueGroupSchema = countSchema
  .extend({ peer: z.string(), oldest: queueItemSchema })
  .meta({ id: 'QueueGroup', description: 'All that waits from one peer, in whatever tasks.' });
export type QueueGroup = z.infer<typeof queueGroupSchema>;

const sizeSchema = countSchema.extend({
  oldestAt: z.string().nullable().describe('When the oldest request joined the queue.'),
});
export type QueueSize = z.infer<typeof sizeSchema>;

export const queueStatusSchema = z.object({
  guarded: sizeSchema,
  observed: sizeSchema,
  version: z.string().describe('Changes with what a reviewer would see at either end of the queue.'),
});
export type QueueStatus = z.infer<typeof queueStatusSchema>;

export const queueStatusQuerySchema = z.object({
  after: z.string().optional().describe('A `version`: the answer waits, for up to 25 seconds, until it has changed.'),
});

export const assignInputSchema = z.object({ takeOver: takeOverSchema });
export const assignmentAnswerSchema = z.object({ assignment: assignmentSchema.nullable() });

export const verifyInputSchema = z.object({
  message: idSchema.describe("One of the request's pending attempts."),
  outcome: outcomeSchema,
  source: uriSchema
    .refine((source) => !isHeldSource(source), 'must be outside the record, whose contents a peer may have written')
    .describe('What was checked. No peer of the task may control it.'),
  observed: z.string().optional().describe('What the source said.'),
  takeOver: takeOverSchema,
});
export type VerifyInput = z.infer<typeof verifyInputSchema>;

export const verifyAnswerSchema = z.object({ verification: eventSchema, decision: decisionSchema });
export type VerifyAnswer = z.infer<typeof verifyAnswerSchema>;

const requests = listOf(z.object({ id: nameSchema, revision: revisionSchema }), MOST_IN_BULK);

/** An approval or a verification is of one event, so neither is done in bulk. */
export const bulkInputSchema = z.discriminatedUnion('action', [
  reviewInputSchemas.reopen.omit({ event: true, revision: true }).extend({ action: z.literal('reopen'), requests }),
  reviewInputSchemas.uphold.omit({ revision: true }).extend({ action: z.literal('uphold'), requests }),
  assignInputSchema.extend({ action: z.literal('assign'), requests }),
  z.object({ action: z.literal('unassign'), requests }),
]);
export type BulkInput = z.infer<typeof bulkInputSchema>;

export const bulkAnswerSchema = z.object({
  results: z
    .array(z.object({ id: z.string(), request: requestStandingSchema.optional(), error: problemSchema.optional() }))
    .describe('In the order asked. One without `error` was done; a review also gives the `request` as it left it.'),
});
export type BulkAnswer = z.infer<typeof bulkAnswerSchema>;

export const commentInputSchema = z.object({
  text: z.string().max(10_000, 'is longer than the limit of 10,000 characters').regex(/\S/, 'must not be blank'),
});

export const commentSchema = z
  .object({ id: z.string(), by: actorSchema, at: z.string(), text: z.string() })
  .meta({ id: 'Comment', description: 'Between reviewers. It is not an event, and agent keys cannot read it.' });
export type Comment = z.infer<typeof commentSchema>;

export const evidenceFileSchema = z.object({
  source: z.string().describe("Cites the file in a review's `evidence`."),
  sha256: z.string(),
  name: z.string(),
  bytes: z.int(),
});
export type EvidenceFile = z.infer<typeof evidenceFileSchema>;
