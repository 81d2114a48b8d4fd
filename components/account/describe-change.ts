// An entry of the administration log, in words. A kind that is not listed here still gets a sentence and its fields.
import type { AdministrationEntry } from '@/lib/protocol/people.ts';
import { plural, words } from '../ui/wording.ts';

/** What follows the actor's name. */
type Sentence = [verb: string, subject?: string, rest?: string];

type Fields = Record<string, string | undefined>;
type Change = { name: string; now: Fields; before?: Fields; isOwn: boolean };
type Entry = Pick<AdministrationEntry, 'kind' | 'name' | 'value' | 'before'> & { actor?: { id: string } };

/** Kinds whose entries each stand alone, so that the previous one is not what was there before. */
const OCCURRENCES = new Set(['export', 'erasure', 'hold', 'sign_in_link']);

function flatten(value: unknown, path = ''): [string, string][] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object' || Array.isArray(value))
    return [[path, typeof value === 'string' ? value : JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, path ? `${path}.${key}` : key));
}

function changeOf({ kind, name, value, before, actor }: Entry): Change {
  const earlier = before && !OCCURRENCES.has(kind) ? Object.fromEntries(flatten(before)) : undefined;
  return { name, now: Object.fromEntries(flatten(value)), before: earlier, isOwn: actor?.id === name };
}

export function kindName(kind: string): string {
  return words(kind).replace('sign in', 'sign-in').replaceAll('.', ' ');
}

function describeMember({ now: { action = '', name, role }, before, isOwn }: Change): Sentence | undefined {
  const sentences: Record<string, Sentence> = {
    added: isOwn ? [`joined as ${role}`] : ['added', name, `as ${role}`],
    role_changed: ['changed the role of', name, `from ${before?.role} to ${role}`],
    removed: isOwn ? ['left the project'] : ['removed', name, 'from the project'],
    renamed: ['changed their name to', name],
    set_up: ['set up their account'],
    recovery_issued: ['made a recovery link for', name],
    recovered: ['set a new password with a recovery link'],
  };
  return sentences[action];
}

const SENTENCES: Record<string, (change: Change) => Sentence | undefined> = {
  agent({ name, now, before }) {
    if (!before) return ['registered the agent', name, `as ${now.trust}`];
    if (before.trust === now.trust) return ['changed the registration of', name];
    return ['changed the trust of', name, `from ${before.trust} to ${now.trust}`];
  },
  quarantine: ({ name, now }) =>
    now.quarantined === 'true' ? ['quarantined', name] : ['released', name, 'from quarantine'],
  policy: ({ now }) => [
    'set the policy to',
    `version ${now.version}`,
    now.restores && `(version ${now.restores} again)`,
  ],
  key: ({ now }) => [`${now.action} the ${now.role} key`, now.name, now.agent && `for ${now.agent}`],
  invitation: ({ now }) =>
    now.action === 'created'
      ? ['invited', now.email, `as ${now.role}`]
      : [`${now.action} the invitation of`, now.email],
  member: describeMember,
  project: ({ now }) => [now.action === 'created' ? 'created the project' : 'renamed the project to', now.name],
  sign_in_link: ({ now }) => ['made a sign-in link for', now.name],
  export: ({ name, now }) =>
    name === 'log'
      ? ['exported the log of', now.task ?? 'the project']
      : ['exported', name.replaceAll('-', ' '), now.format && `as ${now.format.toUpperCase()}`],
  alert_endpoint: ({ now }) =>
    now.action === 'secret_replaced' ? ['replaced the secret of the alert endpoint', now.name] : undefined,
  signing_key: () => ['began to sign checkpoints with a new key'],
  erasure: ({ name, now }) => [now.event ? 'erased an event of the task' : 'erased content of the task', name],
  hold: ({ name, now }) => [`${now.action} a legal hold on the ${name ? 'task' : 'project'}`, name || undefined],
  retention: ({ now }) => (now.days ? ['set retention to', plural(Number(now.days), 'day')] : ['turned retention off']),
};

export function describeChange(entry: Entry): Sentence {
  const change = changeOf(entry);
  const { name, now, before } = change;
  const verb = words(now.action ?? (before ? 'changed' : 'set'));
  return SENTENCES[entry.kind]?.(change) ?? [`${verb} the ${kindName(entry.kind)}`, now.name ?? name];
}

export type Comparison = { hasBefore: boolean; fields: { path: string; before?: string; after?: string }[] };

/** The fields that differ from the previous entry's. If none does, or there is no such entry, all of them. */
export function compareFields(entry: Entry): Comparison {
  const { now, before } = changeOf(entry);
  // An erasure's hashes are for the verifier, and can run to a thousand.
  const hidden = entry.kind === 'erasure' ? ['action', 'baseline', 'entries'] : ['action'];
  const paths = Object.keys({ ...now, ...before }).filter((path) => !hidden.includes(path));
  const fields = paths.map((path) => ({ path, before: before?.[path], after: now[path] }));
  const changed = before ? fields.filter((field) => field.before !== field.after) : [];
  return changed.length > 0 ? { hasBefore: true, fields: changed } : { hasBefore: false, fields };
}
