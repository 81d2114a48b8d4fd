import { z } from 'zod';
import { jsonObjectSchema } from './fields.ts';
import { SPAN_KINDS, STATUS_CODES } from './span.ts';

const nanoseconds = z.string().describe('Nanoseconds since the epoch.');
const attributed = z.object({ attributes: jsonObjectSchema, droppedAttributes: z.int().optional() });
const resourceSchema = attributed.extend({ schemaUrl: z.string().optional() });

export const spanSummarySchema = z
  .object({
    traceId: z.string(),
    spanId: z.string(),
    parentId: z.string().optional(),
    name: z.string().describe('In a list, its first 200 characters.'),
    kind: z.enum(SPAN_KINDS),
    start: nanoseconds,
    end: nanoseconds,
    status: z.object({ code: z.enum(STATUS_CODES), message: z.string().optional().describe('Left out of a list.') }),
  })
  .meta({ id: 'SpanSummary' });
export type SpanSummary = z.infer<typeof spanSummarySchema>;

const context = { traceState: z.string().optional(), flags: z.int().optional() };

export const spanDetailSchema = spanSummarySchema
  .extend({
    ...attributed.shape,
    ...context,
    events: z.array(attributed.extend({ name: z.string(), time: nanoseconds })),
    links: z.array(attributed.extend({ traceId: z.string(), spanId: z.string(), ...context })),
    resource: resourceSchema,
    scope: resourceSchema.extend({ name: z.string(), version: z.string().optional() }),
    droppedEvents: z.int().optional(),
    droppedLinks: z.int().optional(),
  })
  .meta({ id: 'Span' });
export type SpanDetail = z.infer<typeof spanDetailSchema>;
