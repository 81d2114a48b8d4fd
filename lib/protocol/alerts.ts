import { z } from 'zod';
import { ALERT_TOPICS, DEFAULT_FLOOD_LIMIT, DEFAULT_TOPICS, FLOOD_WINDOW_MINUTES } from './alert-topics.ts';
import { modeSchema } from './events.ts';
import { listOf, nameSchema, uriSchema } from './fields.ts';
import { pageQuerySchema } from './views.ts';

const incident = { at: z.string(), mode: modeSchema, task: z.string() };

/** Of agents' text it holds only ids: what has been sent to another system cannot be erased. */
const alertSchema = z
  .discriminatedUnion('kind', [
    z.object({
      kind: z.enum(['closed', 'escalated', 'reopened', 'approved']),
      ...incident,
      request: z.string(),
      peer: z.string(),
    }),
    z.object({ kind: z.literal('ungrounded'), ...incident, event: z.string(), by: z.string() }),
    z.object({ kind: z.literal('checkpoint'), at: z.string(), checkpoint: z.string() }),
    z.object({ kind: z.literal('digest'), at: z.string(), mode: modeSchema, count: z.int() }),
    z.object({ kind: z.literal('test'), at: z.string() }),
  ])
  .meta({ id: 'Alert' });
export type Alert = z.infer<typeof alertSchema>;

/** An alert under the name of its incident. A task, or a project, has one alert a key. */
export type KeyedAlert = { key: string; alert: Alert };

const endpointUrlSchema = uriSchema.refine((text) => {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password;
}, 'must be an https or http URL, with no user name or password');

export const endpointChangeSchema = z.strictObject({
  name: nameSchema,
  topics: listOf(z.enum(ALERT_TOPICS), ALERT_TOPICS.length).default(DEFAULT_TOPICS),
  floodLimit: z
    .int()
    .min(1)
    .max(10_000)
    .default(DEFAULT_FLOOD_LIMIT)
    .describe(`Alerts of each mode in ${FLOOD_WINDOW_MINUTES} minutes. The rest are counted in one digest.`),
});
export type EndpointChange = z.infer<typeof endpointChangeSchema>;

const formatSchema = z.enum(['webhook', 'slack']);

export const endpointInputSchema = endpointChangeSchema.extend({ format: formatSchema, url: endpointUrlSchema });
export type EndpointInput = z.infer<typeof endpointInputSchema>;

export const endpointSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    format: formatSchema,
    host: z.string().describe('The rest of the URL may be a secret, and is never shown.'),
    topics: z.array(z.enum(ALERT_TOPICS)),
    floodLimit: z.int(),
    createdAt: z.string(),
  })
  .meta({ id: 'AlertEndpoint' });
export type Endpoint = z.infer<typeof endpointSchema>;

export const newEndpointSchema = endpointSchema.extend({
  secret: z.string().optional().describe('Verifies a webhook. Shown only this once.'),
});
export type NewEndpoint = z.infer<typeof newEndpointSchema>;

const attemptSchema = z.object({
  at: z.string(),
  durationMs: z.int(),
  status: z.int().optional().describe("The receiver's HTTP status."),
  error: z.string().optional().describe('Why there was no answer.'),
});
export type DeliveryAttempt = z.infer<typeof attemptSchema>;

export const deliverySchema = z
  .object({
    id: z.string().describe('The `webhook-id`, the same on every attempt.'),
    endpoint: z.string(),
    alert: alertSchema,
    state: z.enum(['pending', 'sending', 'delivered', 'failed']),
    createdAt: z.string(),
    dueAt: z.string().nullable(),
    attempts: z.array(attemptSchema).describe('The latest 20, oldest first.'),
  })
  .meta({ id: 'AlertDelivery' });
export type Delivery = z.infer<typeof deliverySchema>;

export const deliveryQuerySchema = pageQuerySchema.extend({ endpoint: nameSchema.optional() });
export type DeliveryQuery = z.infer<typeof deliveryQuerySchema>;
