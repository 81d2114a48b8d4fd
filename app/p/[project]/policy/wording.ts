// What each setting of the policy means, for someone who has not read the rules.
import type { PolicyGrounds } from '@/lib/protocol/policy.ts';
import type { GROUNDED_OPERATIONS } from '@/lib/protocol/policy-changes.ts';

export type Control = { min: number; max?: number; step?: 'any'; unit: string } | { choices: string[] };
export type SettingWording = { path: string; label: string; help: string; control: Control };

const SCORE: Control = { min: 0.01, max: 1, step: 'any', unit: 'of 1' };

export const SECTIONS: { title: string; note: string; settings: SettingWording[] }[] = [
  {
    title: 'Caps',
    note: 'How long an agent can keep trying in one task. A closed request is not evaluated again until a reviewer reopens it.',
    settings: [
      {
        path: 'caps.requestFailures',
        label: 'Failures that close a request',
        help: 'One sender, asking about one step, tool or subject, in any wording. A request keeps the cap that it began with.',
        control: { min: 1, max: 1000, unit: 'failures' },
      },
      {
        path: 'caps.senderFailures',
        label: 'Failures that shut a sender out',
        help: 'Over all its subjects, so changing the subject does not help. The planner and principals are exempt.',
        control: { min: 1, max: 1000, unit: 'failures' },
      },
      {
        path: 'caps.unconfirmedMessages',
        label: 'Unconfirmed messages that shut a sender out',
        help: 'Delivered messages that nobody has confirmed, small talk included. Raise it for long conversations.',
        control: { min: 1, unit: 'messages' },
      },
    ],
  },
  {
    title: 'Trust',
    note: 'From lowest: untrusted, peer, trusted, principal. A message has the lowest level of all that stands behind it.',
    settings: [
      {
        path: 'trust.unregistered',
        label: 'Level of an unregistered agent',
        help: 'Choose untrusted to deliver only what registered agents say.',
        control: { choices: ['untrusted', 'peer', 'trusted'] },
      },
      {
        path: 'trust.lowestDelivered',
        label: 'Lowest level that is delivered',
        help: 'Messages below it are stored, and never reach the model.',
        control: { choices: ['peer', 'trusted', 'principal'] },
      },
    ],
  },
  {
    title: 'Thresholds',
    note: 'A resemblance of 1 means the same words.',
    settings: [
      {
        path: 'resemblance.sameRequest',
        label: 'Resemblance to a failed message',
        help: 'Plain text this close to one counts as another attempt at it. Lower catches more rewording, and more honest messages.',
        control: SCORE,
      },
      {
        path: 'resemblance.sameStep',
        label: 'Resemblance of a reworded step',
        help: 'In an observed task, a step with no id and a title this close to an old one is an edit, not a new step.',
        control: SCORE,
      },
      {
        path: 'queue.claimWaitSeconds',
        label: 'Wait for a verifier',
        help: 'A claim that nobody has verified by then joins the review queue. It changes no verdict, so a replay does not show it.',
        control: { min: 0, max: 31_536_000, unit: 'seconds' },
      },
    ],
  },
];

type GroundsWording = { name: PolicyGrounds; label: string; help: string };

export const GROUNDS: { title: string; rows: GroundsWording[] }[] = [
  {
    title: 'On trust alone, with no check',
    rows: [
      {
        name: 'unexposed',
        label: 'The planner’s own judgement',
        help: 'While no peer or trusted agent has been heard.',
      },
      {
        name: 'principal_word',
        label: 'A principal’s plain message',
        help: 'For one revision, if no peer has spoken since.',
      },
      {
        name: 'trusted_word',
        label: 'A trusted agent’s message',
        help: 'For one revision, if no peer has been heard.',
      },
    ],
  },
  {
    title: 'A claim from any level, once confirmed against an independent source',
    rows: [
      { name: 'step_done', label: '“The step is done”', help: 'For the step that it names.' },
      { name: 'policy_changed', label: '“A policy has changed”', help: 'For the steps that it names.' },
      { name: 'resource_unavailable', label: '“A resource is unavailable”', help: 'For the steps that use it.' },
      { name: 'tool_result', label: '“A tool gave this result”', help: 'For the steps that use the tool.' },
      { name: 'confirmed_claim', label: 'Any confirmed claim', help: 'For one revision, and any step, named or not.' },
    ],
  },
  {
    title: 'A tool’s result that the runtime recorded',
    rows: [
      { name: 'recorded_success', label: 'The step’s call succeeded', help: 'For that step.' },
      {
        name: 'recorded_failure',
        label: 'The step’s call failed',
        help: 'For that step, and for adding a way round it.',
      },
    ],
  },
];

export const CELLS: Record<(typeof GROUNDED_OPERATIONS)[number] | 'required' | 'writes', string> = {
  add: 'may add steps',
  edit: 'may edit steps',
  move: 'may move steps',
  skip: 'may skip steps',
  remove: 'may remove steps',
  complete: 'may complete steps',
  required: 'reaches required steps',
  writes: 'reaches steps that write',
};

const LABELS = new Map<string, string>([
  ...SECTIONS.flatMap(({ settings }) => settings.map(({ path, label }) => [path, label] as const)),
  ...GROUNDS.flatMap(({ rows }) => rows).flatMap(({ name, label }) =>
    Object.entries(CELLS).map(([cell, text]) => [`grounds.${name}.${cell}`, `${label} ${text}`] as const),
  ),
]);

export const labelOf = (path: string): string => LABELS.get(path) ?? path;
