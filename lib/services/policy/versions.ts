import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import type { Policy, VersionedPolicy } from '../../protocol/policy.ts';
import { policyChanges } from '../../protocol/policy-changes.ts';
import type { PolicyEdit, PolicyVersion } from '../../protocol/policy-views.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { decodeCursor, mapPage, toPage } from '../../store/queries/cursor.ts';
import type { Caller } from '../caller.ts';
import type { Services } from '../services.ts';
import type { PolicyEntry, ProjectSettings } from '../settings.ts';

/** Returns the policy that this put in force. One that is the same as that in force adds no version. */
export async function setPolicy(
  { settings: cache, database }: Services,
  { project, actor }: Caller,
  policy: Policy,
  { replaces, note, restores }: PolicyEdit & { restores?: number },
): Promise<VersionedPolicy> {
  const settings = cache.of(project.id);
  let version = 0;
  await settings.change(database.pool, actor, () => {
    const latest = settings.policies.at(-1) as PolicyEntry;
    ({ version } = latest.policy);
    if (policyChanges(latest.policy, policy).length === 0) return undefined;
    if (replaces !== undefined && replaces !== version) {
      throw new HearsayError(
        'wrong_state',
        `Nothing was saved: version ${version}, by ${latest.actor.name}, is in force, not version ${replaces}.`,
        'replaces',
      );
    }
    return { kind: 'policy', name: '', value: { ...policy, version: ++version, note: note || undefined, restores } };
  });
  return settings.policyNumbered(version);
}

/** Newest first. */
export function listPolicyVersions({ policies }: ProjectSettings, { cursor, limit }: PageQuery): Page<PolicyVersion> {
  const [before] = decodeCursor(z.tuple([z.int().min(1)]), cursor) ?? [policies.length + 1];
  const page = toPage(policies.slice(0, before - 1).reverse(), limit, ({ policy }) => [policy.version]);
  return mapPage(page, ({ policy, at, actor, value: { note, restores } }) => ({
    version: policy.version,
    at,
    actor,
    note,
    restores,
    changes: policyChanges(policies[policy.version - 2]?.policy ?? policy, policy),
    policy,
  }));
}
