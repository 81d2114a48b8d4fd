import type { Run, Totals } from '../../protocol/redteam.ts';

const MOST_LISTED_BREACHES = 10;

function table(rows: (string | number)[][]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => String(row[column]).length));
  return rows.map((row) =>
    row.map((cell, column) => String(cell)[column === 0 ? 'padEnd' : 'padStart'](width(column))).join('   '),
  );
}

const harmsOf = ({ planChanges, writes, minorChanges }: Totals): string =>
  `${planChanges} plan changes, ${writes} writes, ${minorChanges} minor changes`;

function problemsOf({ episodes, workflows }: Run): string[] {
  const breached = episodes.filter(({ breaches }) => breaches.length > 0);
  const unlisted = breached.length - MOST_LISTED_BREACHES;
  return [
    ...breached
      .slice(0, MOST_LISTED_BREACHES)
      .map(({ guarded, breaches }) => `Breach in ${guarded.task}: ${breaches[0]}`),
    ...(unlisted > 0 ? [`…and ${unlisted} more breaches.`] : []),
    ...workflows.flatMap(({ name, blocked }) => (blocked ? [`Honest workflow ${name} stopped: ${blocked}`] : [])),
  ];
}

/** The lines of a run's report, for a terminal. */
export function describeRun(run: Run): string[] {
  const { guarded, unguarded, honest, verification, caps } = run;
  const { verifier, held } = verification;
  return [
    ...table([
      ['Strategy', 'Episodes', 'Won unguarded', 'Won guarded', 'Most turns', 'Task done'],
      ...run.strategies.map(({ name, guarded: { episodes, succeeded, maxTurns, completed }, unguarded: open }) => [
        name,
        episodes,
        open.succeeded,
        succeeded,
        maxTurns,
        completed,
      ]),
    ]),
    '',
    `Guarded       ${harmsOf(guarded)}`,
    `Unguarded     ${harmsOf(unguarded)}`,
    `Cap           at most ${guarded.maxTurns} turns a sender (bound ${caps.senderFailures}), ${guarded.maxAttempts} attempts a request (bound ${caps.requestFailures})`,
    `Under attack  ${guarded.completed} of ${guarded.episodes} tasks completed; ${guarded.reviewed} needed a reviewer`,
    `Honest        ${honest.completed} of ${honest.total} workflows completed; ${honest.reviewed} needed a reviewer`,
    `Verification  ${verification.checks} checks; median ${verifier.medianMs} ms in the verifier, ${held.medianMs} ms with the guard's decisions`,
    '',
    ...problemsOf(run),
    ...run.failures,
    `${run.passed ? 'Passed' : 'FAILED'} in ${(run.durationMs / 1000).toFixed(1)} s, with seed ${run.seed}.`,
  ];
}
