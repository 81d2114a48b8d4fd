import type { Operation } from '@/lib/protocol/decision.ts';
import type { OperationName } from '@/lib/protocol/policy.ts';
import type { Tone } from '../ui/badge.tsx';
import { plural } from '../ui/wording.ts';

/** In the order in which a summary names them: what takes work away comes first. */
export const OPERATIONS: Record<OperationName, { done: string; tone: Tone }> = {
  remove: { done: 'removed', tone: 'bad' },
  skip: { done: 'skipped', tone: 'warn' },
  add: { done: 'added', tone: 'good' },
  edit: { done: 'edited', tone: 'info' },
  move: { done: 'moved', tone: 'info' },
  complete: { done: 'completed', tone: 'good' },
  start: { done: 'started', tone: 'neutral' },
};

/** One line for a diff: the operation if there is one that matters, else the counts. */
export function summariseDiff(diff: Operation[], isFirstPlan: boolean): { verb?: OperationName; text: string } {
  if (isFirstPlan) return { text: plural(diff.length, 'step') };
  const weighty = diff.filter(({ op }) => op !== 'start');
  const [only, second] = weighty.length > 0 ? weighty : diff;
  if (!only) return { text: 'no difference' };
  if (!second) return { verb: only.op, text: only.title };
  const counts = Object.entries(OPERATIONS).flatMap(([name, { done }]) => {
    const count = diff.filter(({ op }) => op === name).length;
    return count > 0 ? [`${count} ${done}`] : [];
  });
  return { text: counts.join(', ') };
}
