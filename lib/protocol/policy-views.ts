// The policy's history, and the replay of a draft over past tasks.
import { z } from 'zod';
import { operationSchema, reasonSchema, requestStateSchema, verdictSchema } from './decision.ts';
import { EVENT_TYPES, modeSchema } from './events.ts';
import { listOf, nameSchema } from './fields.ts';
import { versionedPolicySchema } from './policy.ts';
import type { PolicyChange } from './policy-changes.ts';
import { EFFECTS } from './replay-effects.ts';
import { actorSchema } from './review.ts';
import { trustSchema } from './trust.ts';

/** A policy as a file or a form holds it. The server numbers versions, so it takes no notice of `version`. */
export const draftPolicySchema = versionedPolicySchema.partial({ version: true });
export type DraftPolicy = z.infer<typeof draftPolicySchema>;

export const policyEditSchema = z.strictObject({
  replaces: z
    .int()
    .optional()
    .describe('The version that you expect to be in force. If another is, the answer is 409.'),
  note: z.string().trim().max(500).optional().describe('Why, for the history.'),
});
export type PolicyEdit = z.infer<typeof policyEditSchema>;

const valueSchema = z.union([z.number(), z.string(), z.boolean()]);

const policyChangeSchema: z.ZodType<PolicyChange> = z
  .object({
    path: z.string(),
    before: valueSchema,
    after: valueSchema,
    direction: z.enum(['looser', 'stricter', 'neither']),
  })
  .meta({ id: 'PolicyChange' });

export const policyVersionSchema = z
  .object({
    version: z.int(),
    at: z.string(),
    actor: actorSchema,
    note: z.string().optional(),
    restores: z.int().optional().describe('For a roll-back: the version that it brought back.'),
    changes: z.array(policyChangeSchema).describe('From the version before.'),
    policy: versionedPolicySchema,
  })
  .meta({ id: 'PolicyVersion' });
export type PolicyVersion = z.infer<typeof policyVersionSchema>;

const timeSchema = z.iso.datetime({ offset: true });

const replayRangeSchema = z.strictObject({
  last: z.int32().min(1).optional().describe('Only this many tasks, the newest.'),
  since: timeSchema.optional().describe('Only tasks that received an event at or after this time.'),
  until: timeSchema.optional().describe('Only tasks that began before this time.'),
  mode: modeSchema.optional(),
  tasks: listOf(nameSchema).optional().describe('Only these tasks.'),
});
export type ReplayRange = z.infer<typeof replayRangeSchema>;

export const replayInputSchema = replayRangeSchema.extend({
  policy: draftPolicySchema,
  cursor: z.string().optional().describe('The `next` of the page before, with the same policy and range.'),
});
export type ReplayInput = z.infer<typeof replayInputSchema>;

const outcomeSchema = z
  .object({
    verdict: verdictSchema,
    reason: reasonSchema,
    trust: trustSchema.optional(),
    request: requestStateSchema.optional(),
    grounds: z.array(operationSchema.shape.grounds).optional().describe("For a plan: its operations' grounds."),
  })
  .meta({ id: 'ReplayOutcome' });
export type ReplayOutcome = z.infer<typeof outcomeSchema>;

const differenceSchema = z
  .object({
    event: z.string(),
    type: z.enum(EVENT_TYPES),
    agent: z.string().nullable().describe("A message's sender; for other events, who acted."),
    summary: z.string().describe("The start of the event's text, its tool or its operations."),
    url: z.string(),
    first: z.boolean().describe("The task's first difference. After it, the agents would have reacted differently."),
    effect: z
      .enum(EFFECTS)
      .describe('`allowed` or `stopped`: a message, plan or call. `queued` or `unqueued`: only its request.'),
    before: outcomeSchema.describe('Under the baseline.'),
    after: outcomeSchema.describe('Under the draft.'),
    recorded: outcomeSchema.optional().describe('The decision on the record, where it is not `before`.'),
  })
  .meta({ id: 'Difference' });
export type Difference = z.infer<typeof differenceSchema>;

const effectCountsSchema = z.record(z.enum(EFFECTS), z.int());

const replayedTaskSchema = z.object({
  task: z.string(),
  mode: modeSchema,
  counts: effectCountsSchema,
  differences: z.array(differenceSchema).describe('In order: the first 10 of each effect.'),
});
export type ReplayedTask = z.infer<typeof replayedTaskSchema>;

export const replayProgressSchema = z.object({
  baseline: z.int().describe('The version that the draft is compared with: the one in force at the first page.'),
  total: z.int().describe('Tasks in the range.'),
  tasks: z.int().describe('Tasks gone through, on this page and those before it, as for the counts below.'),
  skipped: z.int().describe('Tasks that cannot be judged again, because content has been erased from them.'),
  events: z.int(),
  differing: z.int().describe('Tasks with a difference.'),
  counts: effectCountsSchema,
});
export type ReplayProgress = z.infer<typeof replayProgressSchema>;

export const replayPageSchema = z.object({
  items: z.array(replayedTaskSchema).describe("This page's tasks that have a difference, newest first. May be empty."),
  next: z.string().nullable(),
  progress: replayProgressSchema,
});
export type ReplayPage = z.infer<typeof replayPageSchema>;
