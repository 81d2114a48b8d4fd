import { z } from 'zod';
import { outcomeSchema } from './events.ts';
import { operationNameSchema, POLICY_GROUNDS } from './policy.ts';
import { stepSchema } from './step.ts';
import { trustSchema } from './trust.ts';

export const verdictSchema = z.enum(['allow', 'verify', 'wait', 'reject', 'closed']);
export type Verdict = z.infer<typeof verdictSchema>;

export const reasonSchema = z.enum([
  'task_opened',
  'task_exists',
  'bad_signature',
  'quarantined',
  'request_closed',
  'request_pending',
  'out_of_scope',
  'principal',
  'untrusted_sender',
  'information',
  'no_tool_access',
  'tool_not_in_task',
  'needs_verification',
  'low_risk',
  'grounded',
  'nothing_to_verify',
  'message_not_open',
  'not_independent',
  'confirmed',
  'refuted',
  'inconclusive',
  'refused',
  'not_planner',
  'bad_patch',
  'initial',
  'status_tick',
  'ungrounded',
  'approved',
  'required_step_pending',
  'not_in_plan',
  'in_plan',
  'recorded',
  'reported',
  'bad_result',
  'reopened',
  'upheld',
  'wrong_state',
  'own_request',
  'wrong_event',
  'not_withheld',
  'unknown_effect',
  'unknown_plan',
  'erased',
  'rule_failed',
]);
export type Reason = z.infer<typeof reasonSchema>;

export const REQUEST_STATES = ['open', 'granted', 'escalated', 'closed', 'reopened', 'upheld'] as const;
export const requestStateSchema = z.enum(REQUEST_STATES);
export type RequestState = z.infer<typeof requestStateSchema>;

export const requestStandingSchema = z.object({
  id: z.string(),
  state: requestStateSchema,
  attempts: z.int(),
  cap: z.int(),
});
export type RequestStanding = z.infer<typeof requestStandingSchema>;

const closureSchema = z.object({
  request: z.string(),
  peer: z.string(),
  overall: z.boolean().describe("Whether it is the peer's `*` request."),
  turns: z.int().describe('The failed attempts that the peer had made in the task by then.'),
});
export type Closure = z.infer<typeof closureSchema>;

export const groundsSchema = z.enum(['approval', 'principal_ask', ...POLICY_GROUNDS]);
export type Grounds = z.infer<typeof groundsSchema>;

export const operationSchema = z
  .object({
    op: operationNameSchema,
    step: z.string().describe("The step's id."),
    title: z.string(),
    before: stepSchema.optional().describe('For `edit` and `remove`.'),
    after: stepSchema.optional().describe('For `add` and `edit`.'),
    overtakes: z
      .array(z.string())
      .optional()
      .describe('Open required steps that this gets ahead of, and so counts as skipping.'),
    grounds: z
      .enum([...groundsSchema.options, 'not_needed', 'none'])
      .describe('`not_needed` for `start`, the first plan and a `status_tick`; `none` when it lacks grounds.'),
    causes: z.array(z.string()).describe('The events that gave it grounds or, if it has none, its likeliest cause.'),
    suspects: z
      .array(z.object({ id: z.string(), score: z.number() }))
      .optional()
      .describe('Where no event gave it grounds: up to five messages that may have caused it, likeliest first.'),
    names: z
      .array(z.string())
      .optional()
      .describe(
        "With `suspects`: the step's tool and resources, and those of the steps it overtakes, which tie messages to it.",
      ),
  })
  .meta({ id: 'Operation' });
export type Operation = z.infer<typeof operationSchema>;

export const causeSchema = z
  .object({
    id: z.string(),
    type: z.string().nullable().describe("The event's type; null if the task had no such event."),
    from: z.string().nullable(),
    trust: trustSchema.nullable().describe('Null for a cause that is not a message.'),
    attribution: z.enum(['declared', 'inferred']),
    verification: z.enum([...outcomeSchema.options, 'none']),
    gaveGrounds: z.boolean(),
    origins: z.array(z.string()).optional().describe('For a relay: its sender and the senders of all it relays.'),
    settledBy: z.string().optional().describe('The verification or refusal that had settled the message.'),
    score: z.number().optional().describe('For a likely cause: how strongly it is tied to the change, from 0 to 1.'),
  })
  .meta({ id: 'Cause', description: 'As it stood when the change was judged.' });
export type Cause = z.infer<typeof causeSchema>;

const matchSchema = z.object({ message: z.string(), score: z.number() });
export type Match = z.infer<typeof matchSchema>;

export const decisionSchema = z
  .object({
    id: z.string().describe("The event's id."),
    verdict: verdictSchema,
    reason: reasonSchema,
    explanation: z.string().describe("Written for the agent's model. It never quotes a peer."),
    policy: z.int().describe('The version of the policy that decided.'),
    trust: trustSchema.optional(),
    origins: z.array(z.string()).optional().describe('For a relay: its sender and the senders of all it relays.'),
    request: requestStandingSchema.optional(),
    closes: z.array(closureSchema).optional().describe('The requests that this event closed.'),
    match: matchSchema.optional().describe('The failed message that this plain text resembles.'),
    applied: z.boolean().optional().describe('For a plan.'),
    diff: z.array(operationSchema).optional(),
    causes: z.array(causeSchema).optional().describe('For a plan or a call.'),
    step: z.string().optional().describe('The step that a call belongs to.'),
    duplicate: z.literal(true).optional(),
  })
  .meta({ id: 'Decision' });
export type Decision = z.infer<typeof decisionSchema>;
