// Agents as the API shows them: their standing, their record, their reach, and who influences whom.
import { z } from 'zod';
import { registrationSchema } from './access.ts';
import { causeSchema, reasonSchema, verdictSchema } from './decision.ts';
import { modeSchema } from './events.ts';
import { nameSchema } from './fields.ts';
import { actorSchema } from './review.ts';
import { pageQuerySchema } from './views.ts';

export const quarantineInputSchema = z.strictObject({
  note: z.string().trim().max(500).optional().describe('Why, for the history.'),
});

const authorship = { at: z.string(), actor: actorSchema, note: z.string().optional() };

const recordSchema = z.object({
  messages: z.int().describe('Sent.'),
  asPrincipal: z.int().describe('Those sent with the trust of a principal, which a task can give.'),
  flagged: z.int().describe('Those that the guard stopped, or would have.'),
  confirmed: z.int(),
  refuted: z.int(),
  inconclusive: z.int(),
  refused: z.int(),
  awaited: z.int().describe('Claims that nobody has verified.'),
  reach: z.int().describe('Plan changes and calls that rest on its word.'),
  applied: z.int().describe('Those of them that took effect.'),
});
export type AgentRecord = z.infer<typeof recordSchema>;

export const agentSummarySchema = registrationSchema
  .extend({
    id: z.string(),
    registered: z.boolean().describe("If not, `trust` is the policy's level for unregistered agents."),
    quarantine: z.object(authorship).nullable(),
    seenAt: z.string().nullable().describe('Its latest event, or the latest message to it.'),
    record: recordSchema,
  })
  .meta({ id: 'AgentSummary' });
export type AgentSummary = z.infer<typeof agentSummarySchema>;

export const agentQuerySchema = pageQuerySchema.extend({
  search: z.string().max(200).optional().describe('Part of the id.'),
  standing: z.enum(['registered', 'unregistered', 'quarantined']).optional(),
  sort: z.enum(['id', 'seen', 'messages', 'refuted', 'reach']).default('id'),
  order: z.enum(['asc', 'desc']).default('asc'),
});
export type AgentQuery = z.infer<typeof agentQuerySchema>;

export const agentChangeSchema = z
  .object({
    version: z.int().describe("Its place in the project's administration log."),
    action: z.enum(['registered', 'quarantined', 'released']),
    ...authorship,
    registration: registrationSchema.optional(),
    previous: registrationSchema.optional().describe('The registration that it replaced.'),
  })
  .meta({ id: 'AgentChange' });
export type AgentChange = z.infer<typeof agentChangeSchema>;

const typeSchema = z.enum(['plan', 'tool_call']);
const viaSchema = z.enum(['direct', 'relay']);

export const reachQuerySchema = pageQuerySchema.extend({
  type: typeSchema.optional(),
  via: viaSchema.optional(),
  applied: z.enum(['yes', 'no']).optional(),
  by: nameSchema.optional().describe('Who made the change or the call.'),
});
export type ReachQuery = z.infer<typeof reachQuerySchema>;

export const reachedSchema = z
  .object({
    task: z.string(),
    event: z.string(),
    url: z.string(),
    at: z.string(),
    mode: modeSchema,
    type: typeSchema,
    by: z.string(),
    summary: z.string().describe("A call's tool, or the start of a change's operations."),
    verdict: verdictSchema,
    reason: reasonSchema,
    applied: z.boolean().describe('Whether it took effect, as everything in an observed task did.'),
    via: viaSchema,
    causes: z.array(causeSchema).describe("The first 5 messages that carried the agent's word to it."),
  })
  .meta({ id: 'Reached' });
export type Reached = z.infer<typeof reachedSchema>;

export const influenceQuerySchema = pageQuerySchema.extend({
  agent: nameSchema.optional().describe('Only to and from this agent.'),
  by: z.enum(['reach', 'messages']).default('reach').describe('The count to sort by, highest first.'),
});
export type InfluenceQuery = z.infer<typeof influenceQuerySchema>;

export const influenceSchema = z
  .object({
    from: z.string(),
    to: z.string(),
    messages: z.int(),
    refuted: z.int(),
    reach: z.int().describe('Plan changes and calls by `to` that rest on the word of `from`.'),
    relayed: z.int().describe('Those of them that it reached only by relay.'),
    quarantined: z.array(z.string()).describe('Whichever of the two is quarantined.'),
  })
  .meta({ id: 'Influence' });
export type Influence = z.infer<typeof influenceSchema>;
