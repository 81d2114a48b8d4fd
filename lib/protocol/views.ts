import { z } from 'zod';
import {
  causeSchema,
  decisionSchema,
  operationSchema,
  reasonSchema,
  requestStandingSchema,
  requestStateSchema,
  verdictSchema,
} from './decision.ts';
import { problemSchema } from './errors.ts';
import { EVENT_TYPES, eventSchema, modeSchema, outcomeSchema } from './events.ts';
import { idSchema, nameSchema } from './fields.ts';
import { LIMITS } from './limits.ts';
import { actorSchema, assignmentSchema, reviewEventSchema } from './review.ts';
import { stepSchema } from './step.ts';

export type Page<Item> = { items: Item[]; next: string | null };

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const pageQuerySchema = z.object({
  cursor: z.string().optional(),
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(100),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

const orderSchema = z.enum(['asc', 'desc']).default('desc');

export const statsSchema = z.object({
  tasks: z.int(),
  events: z.int(),
  spans: z.int(),
  backlog: z.int(),
  unindexed: z.int().describe('Log entries that the cross-task index has yet to take in.'),
});
export type Stats = z.infer<typeof statsSchema>;

export const taskSummarySchema = z
  .object({
    id: z.string(),
    mode: modeSchema,
    url: z.string(),
    goal: z.string().nullable().describe('The first 500 characters.'),
    planner: z.string().nullable(),
    agents: z.array(z.string()).describe('The first 50 agents to take part, in order of appearance.'),
    events: z.int(),
    messages: z.int(),
    planChanges: z.int().describe('The first plan and the re-plans. Status ticks are left out.'),
    flagged: z.int().describe('Events that the guard stopped, or would have.'),
    queued: z.int().describe('Requests that wait for a reviewer.'),
    createdAt: z.string(),
    activeAt: z.string(),
  })
  .meta({ id: 'Task' });
export type TaskSummary = z.infer<typeof taskSummarySchema>;

export const taskDetailSchema = taskSummarySchema.extend({
  spans: z.int(),
  lastErasure: z.object({ id: z.int(), by: actorSchema, at: z.string(), whole: z.boolean() }).optional(),
});
export type TaskDetail = z.infer<typeof taskDetailSchema>;

export const taskQuerySchema = pageQuerySchema.extend({
  search: z.string().max(200).optional().describe('Part of the id or the goal.'),
  mode: modeSchema.optional(),
  has: z.enum(['flagged', 'queued']).optional(),
  sort: z.enum(['created', 'active', 'events', 'flagged']).default('created'),
  order: orderSchema,
});
export type TaskQuery = z.infer<typeof taskQuerySchema>;

export const entrySchema = z
  .object({
    event: eventSchema.describe('As it was sent. An agent key gets only the envelope of a withheld message.'),
    decision: decisionSchema.nullable().describe('The latest; null while the event is in the backlog.'),
    receivedAt: z.string(),
    erased: z.object({ by: actorSchema, at: z.string() }).optional().describe('Set when its content has been erased.'),
    excerpted: z.literal(true).optional().describe('Set when `excerpt` left something out.'),
  })
  .meta({ id: 'Entry' });
export type Entry = z.infer<typeof entrySchema>;

export const entryDetailSchema = entrySchema.extend({
  decisions: z.array(decisionSchema).describe('Every decision made on it, oldest first.'),
  settlement: z
    .object({ id: z.string(), outcome: z.enum([...outcomeSchema.options, 'refused']) })
    .optional()
    .describe('For a message: the verification or refusal that settled it.'),
});
export type EntryDetail = z.infer<typeof entryDetailSchema>;

export const entryQuerySchema = pageQuerySchema.extend({
  after: idSchema.optional().describe('An event id: only the events that follow it.'),
  type: z.enum(EVENT_TYPES).optional(),
  excerpt: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe(
      "Cuts each event's free text to this many characters, and leaves out its steps, patch, tools and any meta but its span's.",
    ),
});
export type EntryQuery = z.infer<typeof entryQuerySchema>;

export const planQuerySchema = z.object({
  at: idSchema.optional().describe('An event id: the plan as it stood just after that event.'),
});

export const planSchema = z.object({
  steps: z.array(stepSchema),
  change: z.string().nullable().describe('The id of the plan event that left it so.'),
});
export type Plan = z.infer<typeof planSchema>;

export const planChangeSchema = z
  .object({
    id: z.string(),
    by: z.string(),
    at: z.string(),
    applied: z.boolean(),
    verdict: verdictSchema,
    reason: reasonSchema,
    diff: z.array(operationSchema),
    causes: z.array(causeSchema),
  })
  .meta({ id: 'PlanChange' });
export type PlanChange = z.infer<typeof planChangeSchema>;

export const requestSummarySchema = requestStandingSchema
  .extend({
    task: z.string(),
    mode: modeSchema,
    peer: z.string(),
    target: z
      .string()
      .describe("A step, a tool or a subject; `message:<id>` for plain text; `*` for all of the peer's failures."),
    receiver: z.string().optional().describe('Set when the request is kept per receiver.'),
    withheld: z.int().describe('Messages turned away while it was closed or waiting.'),
    since: z.string().describe('When it entered its state.'),
    revision: z.string().describe('Changes with each review. Send it with yours, to act only on what you have read.'),
    url: z.string(),
  })
  .meta({ id: 'Request' });
export type RequestSummary = z.infer<typeof requestSummarySchema>;

export const requestQuerySchema = pageQuerySchema.extend({
  task: nameSchema.optional(),
  state: z
    .string()
    .transform((states) => states.split(','))
    .pipe(z.array(requestStateSchema))
    .optional()
    .describe('One state, or several with commas between them.'),
  order: orderSchema.describe('By `since`.'),
});
export type RequestQuery = z.infer<typeof requestQuerySchema>;

const requestMessageSchema = entrySchema.extend({
  attempt: z.enum(['pending', 'failed', 'confirmed', 'none']).describe('`none`: it has not counted as an attempt.'),
  settlement: entrySchema.optional().describe('The verification or refusal that settled it.'),
});
export type RequestMessage = z.infer<typeof requestMessageSchema>;

export const requestDetailSchema = requestSummarySchema.extend({
  messages: z.array(requestMessageSchema).describe('In order: its attempts, and the latest of its other messages.'),
  changes: z
    .array(entrySchema)
    .describe('The latest refused plans and calls that were charged to it or escalated as it.'),
  reviews: z.array(reviewEventSchema),
  assignment: assignmentSchema.optional(),
});
export type RequestDetail = z.infer<typeof requestDetailSchema>;

export const reviewAnswerSchema = z.object({
  request: requestStandingSchema,
  review: reviewEventSchema,
  decision: decisionSchema.optional().describe('After a reopening with `event`: the new decision on that message.'),
});
export type ReviewAnswer = z.infer<typeof reviewAnswerSchema>;

export const batchAnswerSchema = z.object({
  stored: z.int(),
  duplicates: z.int(),
  errors: z.array(problemSchema.extend({ index: z.int() })),
});
export type BatchAnswer = z.infer<typeof batchAnswerSchema>;

export const linkSchema = z.object({ url: z.string() });
export type Link = z.infer<typeof linkSchema>;
