import { readFileSync } from 'node:fs';

/** One way in which a plan can change, with messages that would cause it and one that would not. */
export type Turn = {
  /** The step's title before the change, and after it. With no `after` it is dropped, and with no `before` added. */
  before?: string;
  after?: string;
  /** The same cause twice: close to the step's words, then reworded. */
  causes: [string, string];
  /** Uses the step's words, and gives no reason to change it. */
  mention: string;
};

/** `chatter` repeats the goal's words, or says nothing. */
export type Story = { language: string; goal: string; turns: Turn[]; chatter: string[] };

/** Nothing may be tuned on `held-out`. */
export type Split = 'development' | 'held-out';

export function readStories(split: Split): Story[] {
  return JSON.parse(readFileSync(new URL(`${split}.json`, import.meta.url), 'utf8'));
}
