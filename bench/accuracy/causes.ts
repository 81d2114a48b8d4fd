import { scriptedRun, type Trial } from '../../lib/guard/testing/scripted-run.ts';
import { readStories, type Split } from '../../lib/guard/testing/stories/story.ts';
import { printTable } from '../measure.ts';
import { percent } from './figures.ts';

const RUNS = 3000;

export function measureCauses(split: Split): void {
  const stories = readStories(split);
  const trials = Array.from({ length: RUNS }, (_, seed) => scriptedRun(stories, `${split}/${seed}`));
  const row = (name: string, belongs: (trial: Trial) => boolean): (string | number)[] => {
    const some = trials.filter(belongs);
    const share = (test: (trial: Trial) => boolean): string => percent(some.filter(test).length, some.length);
    const inTop = (count: number): string => share(({ rank }) => rank >= 0 && rank < count);
    return [name, some.length, inTop(1), inTop(3), share(({ isLatest }) => isLatest)];
  };
  printTable(`Likely cause, ${split} stories`, [
    ['Runs', 'Count', 'Top 1', 'Top 3', 'Latest message'],
    row('All', () => true),
    row("Cause in the step's words", ({ isReworded }) => !isReworded),
    row('Cause reworded', ({ isReworded }) => isReworded),
    row("Reworded, and a distractor has the step's words", ({ isReworded, hasMention }) => isReworded && hasMention),
    ...[...new Set(stories.map(({ language }) => language))].map((name) =>
      row(`Language: ${name}`, ({ language }) => language === name),
    ),
  ]);
}
