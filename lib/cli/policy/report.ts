// Policies, their changes and their replays as lines of text.
import { POLICY_GROUNDS, type VersionedPolicy } from '../../protocol/policy.ts';
import { GROUNDED_OPERATIONS, type PolicyChange } from '../../protocol/policy-changes.ts';
import type { PolicyVersion, ReplayedTask, ReplayOutcome, ReplayProgress } from '../../protocol/policy-views.ts';
import { EFFECT_LABELS, EFFECTS, REPLAY_CAVEAT, totalOf } from '../../protocol/replay-effects.ts';
import { counted } from '../terminal.ts';

export function describePolicy({ version, grounds, ...sections }: VersionedPolicy): string[] {
  const settings = Object.entries(sections).flatMap(([section, values]) =>
    Object.entries(values).map(([name, value]) => `${section}.${name}`.padEnd(30) + value),
  );
  const columns = [...GROUNDED_OPERATIONS, 'required', 'writes'];
  const rows = POLICY_GROUNDS.map((name) => {
    const { operations, required, writes } = grounds[name];
    const reaches = [...GROUNDED_OPERATIONS.map((op) => operations.includes(op)), required, writes];
    return [name, ...reaches.map((reached) => (reached ? 'yes' : '-'))];
  });
  const table = [['grounds', ...columns], ...rows].map(([name = '', ...cells]) =>
    (name.padEnd(22) + cells.map((cell) => cell.padEnd(10)).join('')).trimEnd(),
  );
  return [`Policy version ${version}`, '', ...settings, '', ...table];
}

export function describeChange({ path, before, after, direction }: PolicyChange): string {
  return `  ${path}: ${before} -> ${after}${direction === 'neither' ? '' : ` (${direction})`}`;
}

export function describeVersion({ version, at, actor, note, restores, changes }: PolicyVersion): string[] {
  const rollBack = restores === undefined ? '' : `, back to version ${restores}`;
  return [
    `Version ${version}, ${at}, by ${actor.name} (${actor.kind})${rollBack}`,
    ...(note ? [`  Note: ${note}`] : []),
    ...changes.map(describeChange),
  ];
}

function describeOutcome({ verdict, reason, trust, request, grounds }: ReplayOutcome): string {
  const details = [
    trust && `trust ${trust}`,
    request && `request ${request}`,
    grounds && `grounds ${grounds.join('+')}`,
  ];
  return [`${verdict}/${reason}`, ...details.filter(Boolean)].join(', ');
}

export function describeTask({ task, mode, counts, differences }: ReplayedTask): string[] {
  const unlisted = totalOf(counts) - differences.length;
  return [
    '',
    `${task} (${mode}): ${counted(totalOf(counts), 'difference')}`,
    ...differences.flatMap(({ first, effect, type, agent, summary, before, after, recorded, url }) => [
      `  ${EFFECT_LABELS[effect]}${first ? ' [first]' : ''}: ${type}${agent ? ` from ${agent}` : ''}: ${summary}`,
      `    before:   ${describeOutcome(before)}`,
      `    after:    ${describeOutcome(after)}`,
      ...(recorded ? [`    recorded: ${describeOutcome(recorded)}`] : []),
      `    ${url}`,
    ]),
    ...(unlisted > 0 ? [`  and ${unlisted.toLocaleString('en')} more`] : []),
  ];
}

export function describeTotals({ tasks, skipped, events, differing, counts }: ReplayProgress): string[] {
  const found = EFFECTS.filter((effect) => counts[effect] > 0);
  const outcome =
    differing === 0
      ? 'No decision would differ.'
      : `${counted(totalOf(counts), 'decision')} in ${counted(differing, 'task')} would differ:`;
  return [
    '',
    `Replayed ${counted(events, 'event')} in ${counted(tasks - skipped, 'task')}. ${outcome}`,
    ...found.map((effect) => `${counts[effect].toLocaleString('en').padStart(8)}  ${EFFECT_LABELS[effect]}`),
    ...(skipped > 0 ? [`Left out ${counted(skipped, 'task')} with erased content.`] : []),
    ...(differing > 0 ? [REPLAY_CAVEAT] : []),
  ];
}
