import { differenceBetween, type Particulars, particularsOf } from '@/lib/guard/text/differences.ts';
import { positionsByKey } from '@/lib/guard/text/positions.ts';
import { overlaps, type Wording, wordingOf } from '@/lib/guard/text/resemblance.ts';
import { COMPARED_LENGTH, isFiller, termsOf } from '@/lib/guard/text/terms.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { type EntryOf, isEntryOf, isFlagged, isNote } from '../events/entry.ts';

/** `score` is its resemblance to the closest earlier turn. It has none if it is first, or is tied only by its request. */
export type Turn = { entry: EntryOf<'message'>; score?: number };

/** One agent asking another for the same thing, two or more times. */
export type Loop = { turns: [Turn, ...Turn[]] };

/** Above the guard's threshold: each message is compared with many, and all of them are about one task. */
const LEAST_SCORE = 0.5;
/** A message is compared with this many earlier ones on its route, so the cost is linear in the task's length. */
const MOST_COMPARED = 16;
const FEWEST_TERMS = 2;

type Heard = { text: string; wording: Wording; loop: Loop; particulars?: Particulars };

function differ(one: Omit<Heard, 'loop'>, other: Heard): boolean {
  one.particulars ??= particularsOf(one.text, COMPARED_LENGTH);
  other.particulars ??= particularsOf(other.text, COMPARED_LENGTH);
  const difference = differenceBetween(one.particulars, other.particulars);
  // A loop costs nobody an attempt, so one exchanged word is taken for a synonym.
  return difference !== undefined && difference !== 'swap';
}

function closest(message: Omit<Heard, 'loop'>, earlier: Heard[]): { loop: Loop; score: number } | undefined {
  const scores = overlaps(
    message.text,
    earlier.map(({ wording }) => wording),
  );
  const found = earlier
    .map((heard, index) => ({ heard, score: scores[index] ?? 0 }))
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((one, other) => other.score - one.score)
    .slice(0, 3)
    .find(({ heard }) => !differ(message, heard));
  return found && { loop: found.heard.loop, score: found.score };
}

/** The loops of a task, longest first. Texts of `excerptLength` are taken to be the starts of longer ones. */
export function loopsOf(entries: Entry[], excerptLength: number): Loop[] {
  const routes = new Map<string, { isAnswering: boolean; heard: Heard[] }>();
  const byRequest = new Map<string, Loop>();
  const loops = new Set<Loop>();

  for (const entry of entries) {
    if (!isEntryOf('message', entry) || isNote(entry)) continue;
    const { from, to, text } = entry.event;
    const route = routes.get(`${from}\n${to}`) ?? { isAnswering: routes.has(`${to}\n${from}`), heard: [] };
    routes.set(`${from}\n${to}`, route);
    const request = entry.decision?.request?.id;
    // A worker's long reports all start alike, and ask for nothing.
    if (route.isAnswering && text.length >= excerptLength - 1 && !request && !isFlagged(entry.decision)) continue;

    const message = { text, wording: wordingOf(text) };
    const hasSubject = message.wording.terms.filter((term) => !isFiller(term)).length >= FEWEST_TERMS;
    const alike = hasSubject ? closest(message, route.heard) : undefined;
    // A sender's `*` request gathers messages about anything, and is named only on those that it closed.
    const own = entry.decision?.verdict === 'closed' ? undefined : request;
    const known = (request && byRequest.get(request)) || alike?.loop;
    known?.turns.push({ entry, score: alike?.loop === known ? alike.score : undefined });
    const loop: Loop = known ?? { turns: [{ entry }] };
    if (own) byRequest.set(own, loop);
    if (known) loops.add(loop);
    if (hasSubject) route.heard = [...route.heard.slice(1 - MOST_COMPARED), { ...message, loop }];
  }
  return [...loops].sort((one, other) => other.turns.length - one.turns.length);
}

/** The terms that more than half of a loop's turns use. */
export function sharedTerms({ turns }: Loop): number[] {
  const uses = positionsByKey(turns.map(({ entry }) => termsOf(entry.event.text)));
  return [...uses].filter(([, positions]) => positions.length > turns.length / 2).map(([term]) => term);
}
