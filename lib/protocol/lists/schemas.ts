import { z } from 'zod';
import { groundsSchema, reasonSchema } from '../decision.ts';
import { nameSchema } from '../fields.ts';
import { millisecondsOf, timeSchema } from '../time.ts';
import { pageQuerySchema } from '../views.ts';
import { CHARTS, type ChartName } from './charts.ts';
import {
  FACETS,
  type Facet,
  filtersOf,
  isParty,
  LIST_NAMES,
  type ListName,
  type Party,
  RANGES,
  type RangeName,
} from './columns.ts';

const unindexed = z.int().describe('Log entries that the index has yet to take in. The answer leaves them out.');

/** Also a year past 9999 or before 0, as the overview can give for the end of a bucket. */
const instant = z.union(
  [timeSchema, z.string().regex(/^[+-]0\d{5}-\d\d-\d\dT[\d:.]{12}Z$/)],
  'must be an RFC 3339 time with a zone',
);
const milliseconds = instant.transform(millisecondsOf).pipe(z.int());

export const timeRangeSchema = z.object({
  range: z
    .enum(Object.keys(RANGES) as RangeName[])
    .optional()
    .describe('So long ago until now, where there is no `from`.'),
  from: milliseconds.optional(),
  to: milliseconds.optional().describe('Exclusive.'),
});
export type TimeRange = z.infer<typeof timeRangeSchema>;

const OPEN_SETS: Partial<Record<Facet, z.ZodType<string, string>>> = {
  reason: reasonSchema,
  grounds: z.enum([...groundsSchema.options, 'not_needed', 'none']),
  turns: z.string().regex(/^\d+$/, 'must be a whole number'),
};

function filterSchemaOf({ id, label }: { id: Party | Facet; label: string }): z.ZodType {
  if (isParty(id)) return nameSchema.optional().describe(`${label}.`);
  return z
    .string()
    .transform((values) => values.split(','))
    .pipe(z.array(OPEN_SETS[id] ?? z.enum(Object.keys(FACETS[id]))))
    .optional()
    .describe(`${label}: one value, or several with commas between them.`);
}

export type ListFilter = TimeRange & Partial<Record<Party | 'task' | 'search', string> & Record<Facet, string[]>>;

const search = z.string().max(200).optional().describe('Whole words, and "phrases", that must all occur.');

/** The parameters of a list's routes. They parse to a `ListFilter`. */
export function listSchemas(list: ListName): Record<'counted' | 'listed' | 'exported', z.ZodObject> {
  const counted = timeRangeSchema.extend({
    ...Object.fromEntries(filtersOf(list).map((column) => [column.id, filterSchemaOf(column)])),
    task: nameSchema.optional().describe('Task.'),
  });
  const searched = list === 'closures' ? counted : counted.extend({ search });
  return {
    counted,
    listed: searched.extend(pageQuerySchema.shape),
    exported: searched.extend({ format: z.enum(['csv', 'jsonl']).default('csv') }),
  };
}

const value = z.string().optional();

const listRowSchema = z
  .object({
    key: z.int().describe('Unique in the list.'),
    task: z.string(),
    id: z.string().describe("The event's id."),
    at: z.string(),
    url: z.string().describe("The event in its task's timeline."),
    agent: z.string().describe("A message's sender, a plan change's planner, or a closed request's peer."),
    counterpart: value.describe("A message's receiver, or the sender of a plan change's least trusted cause."),
    text: z.string().describe('An excerpt, around the first match of a search. An export has it whole.'),
    matches: z
      .array(z.tuple([z.int(), z.int()]))
      .describe('The start and end of each match in `text`, in UTF-16 units.'),
    request: value.describe('For a closure.'),
    ...(Object.fromEntries(Object.keys(FACETS).map((facet) => [facet, value])) as Record<Facet, typeof value>),
    grounds: z.array(z.string()).optional(),
  })
  .meta({ id: 'ListRow' });
export type ListRow = z.infer<typeof listRowSchema>;

export const listPageSchema = z.object({ items: z.array(listRowSchema), next: z.string().nullable(), unindexed });
export type ListPage = z.infer<typeof listPageSchema>;

export const facetCountsSchema = z.object({
  total: z.int().describe('The rows that pass every filter.'),
  facets: z
    .record(z.string(), z.array(z.object({ value: z.string(), count: z.int() })))
    .describe("By column: its 200 commonest values, counted under the other columns' filters."),
  unindexed,
});
export type FacetCounts = z.infer<typeof facetCountsSchema>;

const seriesSchema = z.object({ value: z.string(), count: z.int(), buckets: z.array(z.int()) });
export type Series = z.infer<typeof seriesSchema>;

export const overviewSchema = z.object({
  from: z.string().describe('The range asked for, widened to whole buckets. With none, all that there is.'),
  to: z.string(),
  stepMs: z.int().describe("A bucket's length."),
  charts: z.record(z.enum(Object.keys(CHARTS) as ChartName[]), z.array(seriesSchema)),
  inside: z.int().describe('The messages and plan changes in the range.'),
  outside: z.int().describe('Those before it or after it.'),
  unindexed,
});
export type Overview = z.infer<typeof overviewSchema>;

export const viewKeySchema = z.object({ list: z.enum(LIST_NAMES), name: nameSchema });
export const viewInputSchema = viewKeySchema.extend({
  query: z
    .string()
    .max(4000)
    .regex(/^[!-~]*$/, 'must be the query of a URL')
    .describe("The list's filters, as in its URL."),
});
export const savedViewSchema = viewInputSchema.extend({ savedBy: z.string() }).meta({ id: 'SavedView' });
export type SavedView = z.infer<typeof savedViewSchema>;
