// What differs between two policies. The page, the command and the history all show it this way.
import { z } from 'zod';
import { type OperationName, POLICY_GROUNDS, type Policy } from './policy.ts';
import { TRUST_LEVELS, type Trust } from './trust.ts';

const valueSchema = z.union([z.number(), z.string(), z.boolean()]);
type Value = z.infer<typeof valueSchema>;

export const policyChangeSchema = z
  .object({
    path: z.string().describe('Such as `caps.requestFailures`, or `grounds.step_done.skip` for one operation.'),
    before: valueSchema,
    after: valueSchema,
    direction: z.enum(['looser', 'stricter', 'neither']),
  })
  .meta({ id: 'PolicyChange' });
export type PolicyChange = z.infer<typeof policyChangeSchema>;

/** `start` needs no grounds, so a policy that lists it is the same as one that does not. */
export const GROUNDED_OPERATIONS = [
  'add',
  'edit',
  'move',
  'skip',
  'remove',
  'complete',
] as const satisfies OperationName[];

/** `laxity` grows as the setting lets more through. */
type Setting = { path: string; value: Value; laxity: number };

function settingsOf({ caps, trust, resemblance, queue, grounds }: Policy): Setting[] {
  const rank = (level: Trust): number => TRUST_LEVELS.indexOf(level);
  const more = (path: string, value: number | boolean): Setting => ({ path, value, laxity: Number(value) });
  return [
    more('caps.requestFailures', caps.requestFailures),
    more('caps.senderFailures', caps.senderFailures),
    more('caps.unconfirmedMessages', caps.unconfirmedMessages),
    { path: 'trust.unregistered', value: trust.unregistered, laxity: rank(trust.unregistered) },
    { path: 'trust.lowestDelivered', value: trust.lowestDelivered, laxity: -rank(trust.lowestDelivered) },
    more('resemblance.sameRequest', resemblance.sameRequest),
    { path: 'resemblance.sameStep', value: resemblance.sameStep, laxity: 0 },
    { path: 'queue.claimWaitSeconds', value: queue.claimWaitSeconds, laxity: 0 },
    ...POLICY_GROUNDS.flatMap((name) => [
      ...GROUNDED_OPERATIONS.map((op) => more(`grounds.${name}.${op}`, grounds[name].operations.includes(op))),
      more(`grounds.${name}.required`, grounds[name].required),
      more(`grounds.${name}.writes`, grounds[name].writes),
    ]),
  ];
}

export function policyChanges(before: Policy, after: Policy): PolicyChange[] {
  const earlier = settingsOf(before);
  return settingsOf(after).flatMap(({ path, value, laxity }, index) => {
    const old = earlier[index] as Setting;
    if (old.value === value) return [];
    const direction = laxity === old.laxity ? 'neither' : laxity > old.laxity ? 'looser' : 'stricter';
    return { path, before: old.value, after: value, direction };
  });
}
