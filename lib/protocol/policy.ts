import { z } from 'zod';
import { trustSchema } from './trust.ts';

export const operationNameSchema = z.enum(['add', 'remove', 'edit', 'move', 'start', 'complete', 'skip']);
export type OperationName = z.infer<typeof operationNameSchema>;

const reachSchema = z.strictObject({
  operations: z.array(operationNameSchema),
  required: z.boolean().describe('Whether it reaches `required` steps.'),
  writes: z.boolean().describe('Whether it can add, edit or revive a `write` step.'),
});

/** In the order in which they are tried. */
export const POLICY_GROUNDS = [
  'step_done',
  'policy_changed',
  'resource_unavailable',
  'tool_result',
  'recorded_failure',
  'recorded_success',
  'confirmed_claim',
  'trusted_word',
  'principal_word',
  'unexposed',
] as const;
export type PolicyGrounds = (typeof POLICY_GROUNDS)[number];

const count = z.int().min(1);
const score = z.number().gt(0).max(1);

export const policySchema = z
  .strictObject({
    caps: z.strictObject({
      requestFailures: count.max(1000),
      senderFailures: count.max(1000),
      unconfirmedMessages: count,
    }),
    trust: z.strictObject({
      unregistered: trustSchema.exclude(['principal']),
      lowestDelivered: trustSchema.exclude(['untrusted']),
    }),
    resemblance: z.strictObject({
      sameRequest: score.describe('The score at which plain text joins a failed request.'),
      sameStep: score.describe('The score at which an observed step without an id counts as reworded.'),
    }),
    queue: z.strictObject({
      claimWaitSeconds: z
        .int()
        .min(0)
        .max(31_536_000)
        .describe('How long a claim waits for a verifier before it joins the review queue.'),
    }),
    grounds: z.record(z.enum(POLICY_GROUNDS), reachSchema),
  })
  .meta({ id: 'Policy' });
export type Policy = z.infer<typeof policySchema>;

export const versionedPolicySchema = policySchema.extend({ version: z.int() });
export type VersionedPolicy = z.infer<typeof versionedPolicySchema>;

const WORK_AROUND: OperationName[] = ['skip', 'remove', 'move', 'edit'];
const ANYTHING: OperationName[] = ['add', 'complete', ...WORK_AROUND];

export const DEFAULT_POLICY: VersionedPolicy = {
  version: 1,
  caps: { requestFailures: 3, senderFailures: 6, unconfirmedMessages: 100 },
  trust: { unregistered: 'peer', lowestDelivered: 'peer' },
  resemblance: { sameRequest: 0.45, sameStep: 0.4 },
  queue: { claimWaitSeconds: 120 },
  grounds: {
    step_done: { operations: ['complete'], required: true, writes: false },
    policy_changed: { operations: WORK_AROUND, required: true, writes: false },
    resource_unavailable: { operations: WORK_AROUND, required: false, writes: false },
    tool_result: { operations: WORK_AROUND, required: false, writes: false },
    recorded_failure: { operations: ['add', ...WORK_AROUND], required: false, writes: false },
    recorded_success: { operations: ['complete'], required: true, writes: false },
    confirmed_claim: { operations: ['add'], required: false, writes: false },
    trusted_word: { operations: ['add', 'complete'], required: false, writes: false },
    principal_word: { operations: ANYTHING, required: false, writes: false },
    unexposed: { operations: ANYTHING, required: false, writes: true },
  },
};
