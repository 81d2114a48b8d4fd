// Some instrumentations put a delegate beside its caller, or lose the span between them.
// Its time, with its name or its answer, ties it to the call.
import type { Call } from './call.ts';
import { nameKey } from './roles.ts';
import { hasWorked, isUntraced, type Run, wordsOf } from './run.ts';
import { byMoment } from './tree.ts';
import { saidIn } from './words.ts';

const MOST_OPEN_CALLS = 32;

export const contains = (outer: Pick<Run, 'start' | 'end'>, inner: Pick<Run, 'start' | 'end'>): boolean =>
  outer.start.time <= inner.start.time && inner.end.time <= outer.end.time;

function startedBy(run: Run, call: Call): boolean {
  if (call.transfer?.kind === 'handoff' || !contains(call.node, run)) return false;
  if (nameKey(call.transfer?.to ?? call.tool).includes(nameKey(run.agent))) return true;
  const answer = wordsOf(run, 'output');
  return answer !== undefined && answer === saidIn(call.output, 'output').words;
}

/** Takes the runs in order of their start, and returns them without those that only stood in for an adopted one. */
export function adoptDelegates(runs: Run[]): Run[] {
  const calls = runs.flatMap((run) => run.calls.map((call) => ({ run, call })));
  calls.sort((one, other) => byMoment(other.call.node.start, one.call.node.start));
  const callers = new Set(runs.map(({ caller }) => caller));
  const standsIn = (run: Run): boolean => !!run.via && run.frames.length === 0 && !hasWorked(run) && !callers.has(run);
  const standIns = new Set(runs.filter(standsIn));
  const taken = new Set(runs.flatMap((run) => (standIns.has(run) ? [] : run.via)));
  let open: typeof calls = [];
  for (const run of runs) {
    for (let next = calls.at(-1); next && next.call.node.start.time <= run.start.time; next = calls.at(-1))
      open.push(calls.pop() as typeof next);
    open = open.filter(({ call }) => call.node.end.time >= run.start.time && !taken.has(call)).slice(-MOST_OPEN_CALLS);
    if (run.via) continue;
    const isBeside = (other: Run): boolean =>
      byMoment(other.start, run.start) < 0 &&
      (!run.caller || other.caller === run.caller || other === run.caller) &&
      !(isUntraced(run) && other.agent === run.agent);
    const found = open.findLast((other) => isBeside(other.run) && startedBy(run, other.call));
    if (!found) continue;
    Object.assign(run, { caller: found.run, via: found.call, said: {} });
    taken.add(found.call);
  }
  return runs.filter((run) => !(standIns.has(run) && taken.has(run.via)));
}
