// Long work shares one thread with guard decisions, so all of it together takes only a short turn between two polls for I/O.

/** A decision needs two polls, and may wait this long before each. */
const TURN_MS = 1;

const waiting: (() => void)[] = [];
let turnEnd = 0;

function nextTurn(): void {
  turnEnd = performance.now() + TURN_MS;
  waiting.shift()?.();
  if (waiting.length > 0) setImmediate(nextTurn);
}

/** Await it between the small steps of long work. */
export function giveWay(): Promise<void> | undefined {
  if (performance.now() < turnEnd) return undefined;
  return new Promise((resume) => {
    if (waiting.push(resume) === 1) setImmediate(nextTurn);
  });
}
