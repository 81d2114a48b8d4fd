import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from './policy.ts';
import { policyChanges, settingsOf, withSetting } from './policy-changes.ts';

// A policy with no changes is not saved, so a setting that the diff missed could never be set.
test('every setting of the policy is compared', () => {
  const { version: _, grounds: __, ...sections } = DEFAULT_POLICY;
  for (const [section, values] of Object.entries(sections)) {
    for (const [name, before] of Object.entries(values)) {
      const after = typeof before === 'number' ? before + 1 : 'trusted';
      const changed = { ...DEFAULT_POLICY, [section]: { ...values, [name]: after } };
      expect(policyChanges(DEFAULT_POLICY, changed)).toMatchObject([{ path: `${section}.${name}`, before, after }]);
    }
  }
});

test('each change says whether it lets more through', () => {
  const changed = structuredClone(DEFAULT_POLICY);
  changed.trust = { unregistered: 'trusted', lowestDelivered: 'trusted' };
  changed.resemblance.sameStep = 0.9;
  changed.grounds.step_done = { operations: ['start', 'skip'], required: true, writes: true };
  expect(policyChanges(DEFAULT_POLICY, changed).map(({ path, direction }) => `${path} ${direction}`)).toEqual([
    'trust.unregistered looser',
    'trust.lowestDelivered stricter',
    'resemblance.sameStep neither',
    'grounds.step_done.skip looser',
    'grounds.step_done.complete stricter',
    'grounds.step_done.writes looser',
  ]);
});

test('each setting can be set alone', () => {
  for (const { path, value } of settingsOf(DEFAULT_POLICY)) {
    const after = { number: 1, string: 'trusted', boolean: !value }[typeof value];
    expect(policyChanges(DEFAULT_POLICY, withSetting(DEFAULT_POLICY, path, after))).toMatchObject([{ path, after }]);
  }
});
