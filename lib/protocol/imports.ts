// Importing a file, as the API takes and reports it.
import { z } from 'zod';
import { DATE_ORDERS } from './date-order.ts';
import { nameSchema } from './fields.ts';

export const importOptionsSchema = z.object({
  principal: nameSchema.optional().describe('The agent or person whose task it is.'),
  planner: nameSchema.optional().describe('The agent that keeps the plan.'),
  task: nameSchema.optional().describe('The task of a transcript that names none.'),
  dates: z
    .enum(DATE_ORDERS)
    .optional()
    .describe('How to read a date such as 03/04/2026, where its column does not settle it.'),
});
export type ImportOptions = z.infer<typeof importOptionsSchema>;

/** How many of each a report lists. It counts them all. */
export const LISTED = { skipped: 200, tasks: 100, notes: 20 } as const;

export const fileNameSchema = z.string().max(1000);
export const skippedSchema = z.object({ where: z.string(), reason: z.string() });
const listedSchema = z.object({ where: z.string().max(400), reason: z.string().max(1100) });
const count = z.int().min(0);

export const importReportSchema = z.object({
  name: fileNameSchema.describe("The file's name."),
  state: z.enum(['running', 'done', 'failed']),
  format: z.string().max(100).optional(),
  size: count.optional().describe('In bytes, where it is known.'),
  bytes: count.describe('Read so far.'),
  events: count.describe('Read from the file.'),
  spans: count.describe('Read from the file.'),
  stored: count,
  duplicates: count.describe('Events and spans that were already there.'),
  skippedCount: count,
  skipped: z.array(listedSchema).max(LISTED.skipped).describe('The first of the parts that gave nothing.'),
  notes: z.array(z.string().max(1100)).max(LISTED.notes).describe('What was assumed, where the file did not say.'),
  taskCount: count,
  tasks: z.array(nameSchema),
  failure: z.string().max(1100).optional(),
});
export type ImportReport = z.infer<typeof importReportSchema>;

export const importAnswerSchema = importReportSchema.extend({
  id: z.string(),
  url: z.string().describe("The first task's page, or the ingestion page if there is no task."),
});

export const storedImportSchema = importReportSchema
  .extend({ id: z.string(), sender: z.string(), startedAt: z.string(), updatedAt: z.string(), url: z.string() })
  .meta({ id: 'Import' });
export type StoredImport = z.infer<typeof storedImportSchema>;

/** What storing one part of a file came to. */
export const partOutcomeSchema = z.object({
  stored: count,
  duplicates: count,
  refused: z.array(skippedSchema),
  tasks: z.array(z.string()),
});
export type PartOutcome = z.infer<typeof partOutcomeSchema>;
