// The record of what arrived and what was refused, as the API gives it.
import { z } from 'zod';
import { RANGES, type Range } from './ingestion-ranges.ts';

/** The ways in. `judging` is the work on input that was already stored. */
const CHANNELS = ['otlp', 'events', 'guard', 'import', 'judging'] as const;
export type Channel = (typeof CHANNELS)[number];

export const rangeSchema = z.enum(Object.keys(RANGES) as Range[]).default('day');

const countsSchema = z.object({
  stored: z.int().describe('Events and spans.'),
  duplicates: z.int(),
  refused: z.int().describe('Events, spans and whole requests.'),
});
export type Counts = z.infer<typeof countsSchema>;

const originSchema = z.object({
  channel: z.enum(CHANNELS),
  sender: z.string().describe('The name of the key or the person.'),
  source: z.string().describe("An OTLP service's name or a file's, if there is one."),
});
export type Origin = z.infer<typeof originSchema>;

export const inputFaultSchema = originSchema
  .extend({
    id: z.string(),
    where: z.string().describe('The place of the latest in its request or file.'),
    reason: z.string(),
    count: z.int(),
    firstAt: z.string(),
    lastAt: z.string(),
  })
  .meta({ id: 'InputFault' });
export type InputFault = z.infer<typeof inputFaultSchema>;

export const ingestionSchema = z.object({
  series: z.array(countsSchema.extend({ start: z.string() })),
  sources: z.array(originSchema.extend({ ...countsSchema.shape, lastAt: z.string() })).describe('The latest first.'),
  strangers: z
    .array(inputFaultSchema)
    .describe(
      "For admins: requests to this server that came with no project's key. They hold none of the sender's text.",
    ),
});
export type Ingestion = z.infer<typeof ingestionSchema>;
