import { canonicalJson } from '../../protocol/json-value.ts';
import type { OperationName } from '../../protocol/policy.ts';
import { isOpen, type Step, statusOf } from '../../protocol/step.ts';

/** One operation on one step. `add` has no `before`, and `remove` no `after`. */
export type Change = {
  op: OperationName;
  /** Open required steps that the change gets ahead of. */
  overtakes?: Step[];
  /** For `add` and `move`: the id of the step before it. */
  follows?: string;
} & ({ before: Step; after?: Step } | { before?: Step; after: Step });

export type DiffOptions = {
  isWrite: (step: Step) => boolean;
  /** A reordering can be told as different moves. The diff moves the steps that cost least in all. */
  moveCost?: (step: Step) => number;
};

type Survivor = { before: Step; after: Step; from: number; to: number };

export function stepOf(change: Change): Step {
  return (change.before ?? change.after) as Step;
}

function isSameJson(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other) || canonicalJson(one) === canonicalJson(other);
}

export function isSameWork(one: Step, other: Step): boolean {
  return one.tool === other.tool && isSameJson(one.args ?? {}, other.args ?? {});
}

function operationsOn(before: Step, after: Step): OperationName[] {
  const [was, is] = [statusOf(before), statusOf(after)];
  const started = was === 'pending' && is === 'active';
  const edited =
    before.title !== after.title ||
    !before.required !== !after.required ||
    !isSameWork(before, after) ||
    JSON.stringify(before.uses ?? []) !== JSON.stringify(after.uses ?? []) ||
    (was !== is && isOpen(after) && !started);
  const operations: OperationName[] = edited ? ['edit'] : started ? ['start'] : [];
  if (was !== is && !isOpen(after)) operations.push(is === 'done' ? 'complete' : 'skip');
  return operations;
}

/** The survivors outside the costliest run that kept its order. Of two that swapped, the one that went ahead has moved. */
function findMoved(survivors: Survivor[], moveCost: (step: Step) => number): Set<Survivor> {
  if (survivors.every((survivor, index) => survivor.from > (survivors[index - 1]?.from ?? -1))) return new Set();
  type Run = { last: Survivor; cost: number; rest?: Run };
  const costliest = (runs: Run[]): Run | undefined =>
    runs.reduce<Run | undefined>((best, run) => (best && best.cost > run.cost ? best : run), undefined);
  const runs: Run[] = [];
  for (const last of survivors) {
    const rest = costliest(runs.filter((run) => run.last.from < last.from));
    runs.push({ last, rest, cost: (rest?.cost ?? 0) + moveCost(last.before) });
  }
  const moved = new Set(survivors);
  for (let run = costliest(runs); run; run = run.rest) moved.delete(run.last);
  return moved;
}

/** The operations that turn one plan into another: removals first, then the rest in the new plan's order. */
export function diffSteps(previous: Step[], next: Step[], { isWrite, moveCost = () => 1 }: DiffOptions): Change[] {
  const earlier = new Map(previous.map((before, from) => [before.id, { before, from }]));
  const survivors = new Map<string, Survivor>();
  for (const [to, after] of next.entries()) {
    const found = earlier.get(after.id);
    if (found) survivors.set(after.id, { ...found, after, to });
  }
  const inOrder = [...survivors.values()];
  const moved = findMoved(inOrder, moveCost);
  const gates = inOrder.filter(({ before, after }) => before.required && isOpen(before) && isOpen(after));
  const gatesAfter = (position: number, from = Number.POSITIVE_INFINITY): Step[] =>
    gates.filter((gate) => gate.to > position && gate.from < from).map(({ before }) => before);
  // A required step that drops back is overtaken too, by steps that did not move.
  const dropsBack = (gate: Survivor): boolean =>
    gates.includes(gate) && inOrder.some((other) => !moved.has(other) && other.from > gate.from && other.to < gate.to);
  const isOpenWrite = (step: Step): boolean => isWrite(step) && isOpen(step);

  const changes: Change[] = previous.filter(({ id }) => !survivors.has(id)).map((before) => ({ op: 'remove', before }));
  for (const [position, after] of next.entries()) {
    const survivor = survivors.get(after.id);
    const follows = next[position - 1]?.id;
    if (!survivor) {
      changes.push({ op: 'add', after, follows, overtakes: isWrite(after) ? gatesAfter(position) : [] });
      continue;
    }
    const { before } = survivor;
    for (const op of operationsOn(before, after)) {
      const becomesWrite = op === 'edit' && isOpenWrite(after) && !(isOpenWrite(before) && before.tool === after.tool);
      changes.push({ op, before, after, overtakes: becomesWrite ? gatesAfter(position) : [] });
    }
    if (moved.has(survivor)) {
      const overtakes = [...gatesAfter(position, survivor.from), ...(dropsBack(survivor) ? [before] : [])];
      changes.push({ op: 'move', before, after, follows, overtakes });
    }
  }
  return changes;
}
