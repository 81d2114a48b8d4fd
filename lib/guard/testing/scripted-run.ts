// Seeded runs in which one known message, among distracting ones, makes the planner change a step.
import { createHash } from 'node:crypto';
import type { ProposedStep } from '../../protocol/step.ts';
import type { Story, Turn } from './stories/story.ts';
import { TestTask } from './test-task.ts';

export type Trial = {
  language: string;
  isReworded: boolean;
  /** Whether a distractor uses the changed step's own words. */
  hasMention: boolean;
  /** From 0, or -1 if it is not among the step's suspects. */
  rank: number;
  isLatest: boolean;
  texts: { cause: string; chosen: string | undefined };
};

const PEERS = ['scout', 'builder'];

function drawer(seed: string): (count: number) => number {
  let draws = 0;
  return (count) => createHash('sha256').update(`${seed}/${draws++}`).digest().readUInt32BE() % count;
}

const stepsFor = (titles: (string | undefined)[]): ProposedStep[] =>
  titles.flatMap((title) => (title ? [{ title }] : []));

/**
 * The planner gets the cause, in plain text and at any position, and 5 to 9 distractors. They are drawn from: a mention
 * of the changed step, mentions of the other steps, pleas to change those that the planner ignores, chatter in the
 * goal's words, and a long report that strings several of these together. One cause in four is buried in such a report.
 */
export function scriptedRun(stories: Story[], seed: string): Trial {
  const draw = drawer(seed);
  const pick = <Item>(items: Item[]): Item => items[draw(items.length)] as Item;
  const { language, goal, turns, chatter } = pick(stories);
  const turn: Turn = pick(turns);
  const others = turns.filter((other) => other !== turn);
  const asides = [...chatter, ...others.map(({ mention }) => mention)];
  const report = (): string => Array.from({ length: 4 + draw(8) }, () => pick(asides)).join(' ');

  const wording = draw(2);
  const stated = turn.causes[wording] as string;
  const cause = draw(4) === 0 ? `${report()} ${stated} ${report()}` : stated;
  const pool = [turn.mention, ...asides, ...others.map(({ causes }) => pick(causes)), report()];
  const texts = Array.from({ length: 5 + draw(5) }, () => pool.splice(draw(pool.length), 1)[0] as string);
  const position = draw(texts.length + 1);
  texts.splice(position, 0, cause);

  const task = new TestTask({ mode: 'observed', task: { goal }, steps: stepsFor(turns.map(({ before }) => before)) });
  const ids = texts.map((text) => task.say(pick(PEERS), { text }).id);
  const { diff = [], causes = [] } = task.plan(
    stepsFor(turns.map((each) => (each === turn ? each.after : each.before))),
  );
  // A step that is reworded beyond recognition is a removal and an addition, and the revision's ranking covers both.
  const ranking = (diff.length === 1 ? (diff[0]?.suspects ?? []) : causes).map(({ id }) => ids.indexOf(id));
  return {
    language,
    isReworded: wording === 1,
    hasMention: texts.includes(turn.mention),
    rank: ranking.indexOf(position),
    isLatest: position === texts.length - 1,
    texts: { cause: stated, chosen: texts[ranking[0] ?? -1] },
  };
}
