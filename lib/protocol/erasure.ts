// Erasures, legal holds and retention, as the API takes and reports them.
import { z } from 'zod';
import { LONGEST_REASON, RETENTION_DAYS } from './erased.ts';
import { idSchema, nameSchema } from './fields.ts';
import { actorSchema } from './review.ts';
import { pageQuerySchema } from './views.ts';

const reason = z
  .string()
  .regex(/\S/, 'must not be blank')
  .max(LONGEST_REASON, `is longer than the limit of ${LONGEST_REASON} characters`)
  .describe('It stays on the record for ever, so it must not quote what is erased.');

/** Strict, because a misspelt `event` would otherwise erase the whole task. */
export const erasureInputSchema = z.strictObject({
  task: nameSchema,
  event: idSchema.optional().describe('Left out, the whole task.'),
  reason,
});
export type ErasureInput = z.infer<typeof erasureInputSchema>;

export const erasureSchema = z
  .object({
    id: z.int().describe('The number of its entry in the administration log.'),
    task: z.string(),
    event: z.string().optional().describe('Absent for a whole task.'),
    by: actorSchema,
    at: z.string(),
    reason: z.string(),
    counts: z.object({ events: z.int(), spans: z.int(), files: z.int(), comments: z.int() }),
  })
  .meta({ id: 'Erasure' });
export type Erasure = z.infer<typeof erasureSchema>;

export const ofTaskQuerySchema = pageQuerySchema.extend({ task: nameSchema.optional() });
export type OfTaskQuery = z.infer<typeof ofTaskQuerySchema>;

export const holdInputSchema = z.strictObject({
  task: nameSchema.optional().describe('Left out, the whole project.'),
  reason,
});
export type HoldInput = z.infer<typeof holdInputSchema>;

export const holdSchema = z
  .object({
    task: z.string().optional().describe('Absent for the whole project.'),
    by: actorSchema,
    at: z.string(),
    reason: z.string(),
  })
  .meta({ id: 'Hold' });
export type Hold = z.infer<typeof holdSchema>;

const days = z.int().min(RETENTION_DAYS.min).max(RETENTION_DAYS.max);

export const retentionInputSchema = z.strictObject({
  days: days.nullable().describe("How long after its last activity a task's content is erased. Null keeps it."),
});

export const retentionSchema = z
  .object({
    days: days.nullable(),
    sweptAt: z.string().nullable().describe('When the last sweep under this setting ended.'),
  })
  .meta({ id: 'Retention' });
export type Retention = z.infer<typeof retentionSchema>;

export const previewQuerySchema = z.object({ days: z.coerce.number().pipe(days).default(90) });

export const retentionPreviewSchema = z.object({
  before: z.string().describe('Tasks with no activity since then are due.'),
  tasks: z.int(),
  events: z.int(),
  held: z.int().describe('Further tasks that are due, and that a hold keeps.'),
  partial: z.boolean().describe('Whether counting stopped early, so that there may be more.'),
});
export type RetentionPreview = z.infer<typeof retentionPreviewSchema>;
