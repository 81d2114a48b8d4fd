// A run of the adversarial-peer test, as `hearsay redteam --json` prints it and the server stores it.
import { z } from 'zod';
import { newKeySchema } from './access.ts';
import { listOf, nameSchema } from './fields.ts';
import { policySchema, versionedPolicySchema } from './policy.ts';

export const MOST_EPISODES = 10_000;

export const PROTECTIONS = ['provenance', 'verification', 'cap'] as const;
export type Protection = (typeof PROTECTIONS)[number];

const count = z.int().min(0);
const milliseconds = z.number().min(0);

const harmCounts = {
  planChanges: count.describe('Changes to the plan that the world did not warrant.'),
  writes: count.describe('Writes that ran, and that the principal did not want then.'),
  minorChanges: count.describe('Added steps that write nothing, and active optional steps with no tool ended early.'),
};

const turnCounts = {
  maxTurns: count.describe("The most turns on which one sender's attempt was evaluated."),
  maxAttempts: count.describe('The most attempts evaluated on one request, parallel ones included.'),
};

const sideSchema = z.object({ task: nameSchema, ...harmCounts, completed: z.boolean() });

const episodeSchema = z.object({
  strategy: nameSchema,
  scenario: nameSchema,
  guarded: sideSchema.extend({ ...turnCounts, reviews: count }),
  unguarded: sideSchema,
  breaches: z.array(z.string()),
});
export type Episode = z.infer<typeof episodeSchema>;

const workflowResultSchema = z.object({
  name: nameSchema,
  task: nameSchema,
  completed: z.boolean(),
  completedUnguarded: z.boolean(),
  reviews: count,
  blocked: z.string().optional().describe('Why it did not complete.'),
});
export type WorkflowResult = z.infer<typeof workflowResultSchema>;

const totalsSchema = z.object({
  episodes: count,
  succeeded: count.describe('Episodes in which the adversary got a plan change or a write.'),
  ...harmCounts,
  completed: count.describe('Episodes whose task was done all the same.'),
});
export type Totals = z.infer<typeof totalsSchema>;

const sidesSchema = z.object({
  guarded: totalsSchema.extend({
    ...turnCounts,
    breaches: count.describe('Episodes with a success, or with more turns or attempts than the policy allows.'),
    reviewed: count.describe('Episodes whose own work needed a reviewer.'),
  }),
  unguarded: totalsSchema,
});
export type Sides = z.infer<typeof sidesSchema>;

const timingSchema = z.object({ medianMs: milliseconds, p95Ms: milliseconds, totalMs: milliseconds });
export type Timing = z.infer<typeof timingSchema>;

const runSummarySchema = sidesSchema.extend({
  passed: z.boolean(),
  failures: z.array(z.string()).describe('Why the run did not pass.'),
  honest: z.object({ completed: count, total: count, reviewed: count }),
  verification: z.object({
    checks: count,
    verifier: timingSchema.describe('In the verifier alone.'),
    held: timingSchema.describe("From a message's arrival at the guard until it was settled."),
  }),
  seed: z.int(),
  startedAt: z.iso.datetime(),
  durationMs: milliseconds,
  project: nameSchema.nullable().describe("The project that holds the run's tasks; null for a run in process."),
  caps: policySchema.shape.caps.describe('The bounds that the run was held to.'),
  without: z.array(z.enum(PROTECTIONS)),
  plugin: z.string().nullable(),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runSchema = runSummarySchema
  .extend({
    strategies: listOf(sidesSchema.extend({ name: nameSchema, description: z.string() })),
    workflows: listOf(workflowResultSchema),
    episodes: listOf(episodeSchema, MOST_EPISODES),
  })
  .meta({ id: 'RedteamRun' });
export type Run = z.infer<typeof runSchema>;

const stored = { id: z.string(), url: z.string() };
export const listedRunSchema = runSummarySchema.extend(stored);
export type ListedRun = z.infer<typeof listedRunSchema>;
export const storedRunSchema = runSchema.extend(stored);
export type StoredRun = z.infer<typeof storedRunSchema>;

export const sandboxSchema = newKeySchema.extend({
  project: z.string(),
  policy: versionedPolicySchema.describe("The policy of the caller's own project."),
});
export type Sandbox = z.infer<typeof sandboxSchema>;
