// A draft is a list of edits in the URL. So it survives a reload, can be sent to a colleague, and carries over to a newer version.
import { parseAsArrayOf, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import type { Policy } from '@/lib/protocol/policy.ts';
import { policyChanges, settingsOf, withSetting } from '@/lib/protocol/policy-changes.ts';

export const RANGES = ['100', '1000', 'day', 'week', 'month', 'all'] as const;
export type RangeName = (typeof RANGES)[number];

export const policyState = {
  view: parseAsStringLiteral(['edit', 'review', 'history']).withDefault('edit'),
  set: parseAsArrayOf(parseAsString).withDefault([]),
  range: parseAsStringLiteral(RANGES).withDefault('1000'),
  cursor: parseAsString,
};

export function editsBetween(inForce: Policy, draft: Policy): string[] {
  return policyChanges(inForce, draft).map(({ path, after }) => `${path}:${after}`);
}

/** An edit that names no setting is dropped. The server checks the values. */
export function applyEdits(inForce: Policy, edits: string[]): Policy {
  const texts = new Map(edits.map((edit) => edit.split(':', 2) as [string, string]));
  return settingsOf(inForce).reduce((draft, { path, value }) => {
    const text = texts.get(path);
    if (!text) return draft;
    return withSetting(
      draft,
      path,
      typeof value === 'number' ? Number(text) : typeof value === 'boolean' ? text === 'true' : text,
    );
  }, inForce);
}
