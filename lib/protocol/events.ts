import { z } from 'zod';
import { evidenceSchema, idSchema, jsonObjectSchema, listOf, nameSchema, uniqueBy, uriSchema } from './fields.ts';
import { LIMITS } from './limits.ts';
import { type Actor, actorSchema, reviewEventSchema } from './review.ts';
import { proposedStepsSchema } from './step.ts';
import { timeSchema } from './time.ts';
import { trustSchema } from './trust.ts';

export const modeSchema = z.enum(['guarded', 'observed']);
export type Mode = z.infer<typeof modeSchema>;

export const CLAIM_KINDS = ['step_done', 'resource_unavailable', 'policy_changed', 'tool_result', 'fact'] as const;
export const claimSchema = z
  .object({ kind: z.enum(CLAIM_KINDS), subject: z.string().min(1, 'must not be empty') })
  .meta({ id: 'Claim' });
export type Claim = z.infer<typeof claimSchema>;

const stepAskSchema = z.strictObject({ step: idSchema, action: z.enum(['skip', 'complete', 'edit', 'add']) });
const toolAskSchema = z.strictObject({ tool: idSchema, args: jsonObjectSchema.optional() });
export const askSchema = z
  .union(
    [stepAskSchema, toolAskSchema],
    'must be {step, action}, with an action of skip, complete, edit or add, or {tool, args}',
  )
  .meta({ id: 'Ask' });
export type StepAsk = z.infer<typeof stepAskSchema>;
export type ToolAsk = z.infer<typeof toolAskSchema>;
export type Ask = z.infer<typeof askSchema>;

const toolSchema = z
  .strictObject({
    name: idSchema,
    description: z.string().optional(),
    effect: z.enum(['read', 'write']),
    allow: z
      .strictObject({
        args: z.union([jsonObjectSchema, z.boolean()]).describe('A JSON Schema.'),
        calls: z.int().min(0),
      })
      .optional(),
  })
  .meta({ id: 'Tool' });
export type Tool = z.infer<typeof toolSchema>;

const patchOperationSchema = z.discriminatedUnion('op', [
  z.object({ op: z.enum(['add', 'replace', 'test']), path: z.string(), value: z.unknown() }),
  z.object({ op: z.enum(['move', 'copy']), path: z.string(), from: z.string() }),
  z.object({ op: z.literal('remove'), path: z.string() }),
]);
export type PatchOperation = z.infer<typeof patchOperationSchema>;

export const outcomeSchema = z.enum(['confirmed', 'refuted', 'inconclusive']);
export type Outcome = z.infer<typeof outcomeSchema>;

const envelope = {
  id: idSchema.describe("The sender's choice, unique in the task."),
  task: nameSchema,
  at: timeSchema.optional(),
  meta: z.unknown().optional().describe('Kept as sent.'),
};

const taskEventSchema = z
  .object({
    type: z.literal('task'),
    ...envelope,
    goal: z.string().optional(),
    planner: nameSchema.optional().describe('Required in a guarded task.'),
    agents: listOf(nameSchema).optional().describe('Required in a guarded task.'),
    tools: listOf(toolSchema).superRefine(uniqueBy('name')).optional(),
    principal: nameSchema.optional().describe('Observed tasks only: an unregistered agent whose task this is.'),
  })
  .meta({ id: 'TaskEvent' });

const messageEventSchema = z
  .object({
    type: z.literal('message'),
    ...envelope,
    from: nameSchema,
    to: nameSchema,
    text: z.string(),
    trust: trustSchema.optional(),
    claim: claimSchema.optional(),
    ask: askSchema.optional(),
    evidence: listOf(evidenceSchema).optional(),
    relays: listOf(idSchema).optional(),
    signature: z
      .string()
      .optional()
      .describe("A detached JWS (EdDSA) over the message's RFC 8785 form without this field."),
  })
  .meta({ id: 'MessageEvent' });

const verificationEventSchema = z
  .object({
    type: z.literal('verification'),
    ...envelope,
    message: idSchema,
    by: nameSchema,
    outcome: outcomeSchema,
    source: uriSchema,
    observed: z.unknown().optional().describe('What the source said.'),
    durationMs: z.number().min(0).optional(),
    claim: claimSchema.optional(),
    reviewer: actorSchema.optional().describe('Set when a reviewer made the check. Only the server writes it.'),
  })
  .meta({ id: 'VerificationEvent' });

const refusalEventSchema = z
  .object({ type: z.literal('refusal'), ...envelope, message: idSchema, by: nameSchema, reason: z.string() })
  .meta({ id: 'RefusalEvent' });

const planEventSchema = z
  .object({
    type: z.literal('plan'),
    ...envelope,
    by: nameSchema,
    steps: proposedStepsSchema.optional(),
    patch: listOf(patchOperationSchema, LIMITS.patchOperations).optional().describe('RFC 6902, on `{steps}`.'),
    causes: listOf(idSchema).optional(),
  })
  .refine(({ steps, patch }) => !steps !== !patch, { path: ['steps'], message: 'a plan has either steps or a patch' })
  .meta({ id: 'PlanEvent' });

const toolCallEventSchema = z
  .object({
    type: z.literal('tool_call'),
    ...envelope,
    by: nameSchema,
    tool: idSchema,
    args: jsonObjectSchema.optional(),
    step: idSchema.optional(),
    causes: listOf(idSchema).optional(),
  })
  .meta({ id: 'ToolCallEvent' });

const toolResultEventSchema = z
  .object({
    type: z.literal('tool_result'),
    ...envelope,
    by: nameSchema,
    call: idSchema,
    ok: z.boolean(),
    output: z.unknown().optional(),
  })
  .meta({ id: 'ToolResultEvent' });

/** What a client may send: all but `review`, which the server writes. */
export const sentEventSchema = z
  .discriminatedUnion('type', [
    taskEventSchema,
    messageEventSchema,
    verificationEventSchema,
    refusalEventSchema,
    planEventSchema,
    toolCallEventSchema,
    toolResultEventSchema,
  ])
  .meta({ id: 'SentEvent' });

export const eventSchema = z.union([sentEventSchema, reviewEventSchema]).meta({ id: 'Event' });

export const EVENT_TYPES = [
  'task',
  'message',
  'verification',
  'refusal',
  'plan',
  'tool_call',
  'tool_result',
  'review',
] as const;

export type SentEvent = z.infer<typeof sentEventSchema>;
export type HearsayEvent = z.infer<typeof eventSchema>;
export type EventType = HearsayEvent['type'];
export type EventOf<Type extends EventType> = Extract<HearsayEvent, { type: Type }>;

/** Who made it, if a reviewer did: then `by` is that reviewer's name, and need not be an agent. */
export function reviewerOf(event: HearsayEvent): Actor | undefined {
  return event.type === 'review' || event.type === 'verification' ? event.reviewer : undefined;
}

/** The agent that reports an event: a message's receiver, or whoever did the rest. */
export function actorOf(event: HearsayEvent): string | undefined {
  if (event.type === 'task') return undefined;
  return event.type === 'message' ? event.to : event.by;
}
