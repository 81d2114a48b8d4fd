// What differs between two policies, for the page, the command and the history. It loads no schema, so a page can import it.
import type { OperationName, Policy } from './policy.ts';
import type { Trust } from './trust.ts';

export type SettingValue = number | string | boolean;

/** `path` is such as `caps.requestFailures`, or `grounds.step_done.skip` for one operation. */
export type PolicyChange = {
  path: string;
  before: SettingValue;
  after: SettingValue;
  direction: 'looser' | 'stricter' | 'neither';
};

const RANKS: Record<Trust, number> = { untrusted: 0, peer: 1, trusted: 2, principal: 3 };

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
type Setting = { path: string; value: SettingValue; laxity: number };

export function settingsOf({ caps, trust, resemblance, queue, grounds }: Policy): Setting[] {
  const more = (path: string, value: number | boolean): Setting => ({ path, value, laxity: Number(value) });
  return [
    more('caps.requestFailures', caps.requestFailures),
    more('caps.senderFailures', caps.senderFailures),
    more('caps.unconfirmedMessages', caps.unconfirmedMessages),
    { path: 'trust.unregistered', value: trust.unregistered, laxity: RANKS[trust.unregistered] },
    { path: 'trust.lowestDelivered', value: trust.lowestDelivered, laxity: -RANKS[trust.lowestDelivered] },
    more('resemblance.sameRequest', resemblance.sameRequest),
    { path: 'resemblance.sameStep', value: resemblance.sameStep, laxity: 0 },
    { path: 'queue.claimWaitSeconds', value: queue.claimWaitSeconds, laxity: 0 },
    ...Object.entries(grounds).flatMap(([name, reach]) => [
      ...GROUNDED_OPERATIONS.map((op) => more(`grounds.${name}.${op}`, reach.operations.includes(op))),
      more(`grounds.${name}.required`, reach.required),
      more(`grounds.${name}.writes`, reach.writes),
    ]),
  ];
}

export function policyChanges(before: Policy, after: Policy): PolicyChange[] {
  const earlier = new Map(settingsOf(before).map((setting) => [setting.path, setting]));
  return settingsOf(after).flatMap(({ path, value, laxity }) => {
    const old = earlier.get(path) as Setting;
    if (old.value === value) return [];
    const direction = laxity === old.laxity ? 'neither' : laxity > old.laxity ? 'looser' : 'stricter';
    return { path, before: old.value, after: value, direction };
  });
}

/** Sets one of the paths that `settingsOf` gives, in a copy. */
export function withSetting<Edited extends Policy>(policy: Edited, path: string, value: SettingValue): Edited {
  const copy = structuredClone(policy);
  const [section, name, cell] = path.split('.') as [
    keyof Policy,
    keyof Policy['grounds'],
    OperationName | 'required' | 'writes' | undefined,
  ];
  if (cell === undefined) Object.assign(copy[section], { [name]: value });
  else if (cell === 'required' || cell === 'writes') copy.grounds[name][cell] = value === true;
  else {
    const others = copy.grounds[name].operations.filter((op) => op !== cell);
    copy.grounds[name].operations = value ? [...others, cell] : others;
  }
  return copy;
}
