import type { Cause } from '../protocol/decision.ts';
import type { Context } from './context.ts';
import type { MessageFact } from './facts.ts';
import { positionsByKey } from './text/positions.ts';
import { type Subject, tieMeter } from './text/ties.ts';

/** What a change touched: the words that describe it, and the names that a claim or an ask could give it. */
export type Topic = Subject & { names: string[] };

export type Suspect = { id: string; score: number };

/** Recency only separates messages whose words tie them about equally to the change. */
const RECENCY_WEIGHT = 0.03;

/** Shared words never count for as much as a claim or an ask that names the topic. */
const WORDS_WEIGHT = 0.8;

/** How much of its words' weight the oldest message loses: the planner read it, and went on as before. */
const FADING = 0.1;

const MOST_RANKED_FOR_TOPIC = 5;

function namesIn({ claim, ask }: MessageFact): string[] {
  return [claim?.subject ?? [], ask ? ('tool' in ask ? ask.tool : ask.step) : []].flat();
}

const likeliestFirst = (one: Suspect, other: Suspect): number => other.score - one.score;
const rounded = ({ id, score }: Suspect): Suspect => ({ id, score: Math.round(score * 100) / 100 });

/**
 * Ranks `messages` (oldest first), likeliest first: all of them by their mean tie to the topics, and for each topic the
 * few that are tied to it most, among which the latest always competes.
 */
export function rankSuspects(
  { state, task }: Context,
  messages: MessageFact[],
  topics: Topic[],
): { ranked: Suspect[]; byTopic: Suspect[][] } {
  if (topics.length === 0) return { ranked: [], byTopic: [] };
  const texts = messages.map(({ id }) => state.get('text', id) ?? '');
  const tiesTo = tieMeter(texts, topics, task.goal ?? '');
  const byName = positionsByKey(messages.map(namesIn));
  const recency = (position: number): number => (position + 1) / messages.length;
  const overall = messages.map(({ id }, position): Suspect => ({ id, score: RECENCY_WEIGHT * recency(position) }));

  const byTopic = topics.map(({ names }, index) => {
    const ties = new Map([[messages.length - 1, 0]]);
    for (const [position, { strength }] of tiesTo(index))
      ties.set(position, WORDS_WEIGHT * strength * (1 - FADING * (1 - recency(position))));
    for (const name of names) for (const position of byName.get(name) ?? []) ties.set(position, 1);
    const suspects = Array.from(ties, ([position, tie]): Suspect => {
      const suspect = overall[position] as Suspect;
      const share = (1 - RECENCY_WEIGHT) * tie;
      suspect.score += share / topics.length;
      return { id: suspect.id, score: share + RECENCY_WEIGHT * recency(position) };
    });
    return suspects.sort(likeliestFirst).slice(0, MOST_RANKED_FOR_TOPIC).map(rounded);
  });
  return { ranked: overall.sort(likeliestFirst).map(rounded), byTopic };
}

type CauseSources = { declared: string[] | undefined; grounds: string[]; suspects: Suspect[]; prompts?: string[] };

/** The record of why. What is declared adds to it, and can hide neither grounds nor suspects. */
export function recordCauses(
  { state }: Context,
  { declared = [], grounds, suspects, prompts = [] }: CauseSources,
): Cause[] {
  if (declared.length + grounds.length + suspects.length + prompts.length === 0) return [];
  const scores = new Map(suspects.map(({ id, score }) => [id, score]));
  const [isDeclared, gaveGrounds] = [new Set(declared), new Set(grounds)];

  return Array.from(new Set([...declared, ...scores.keys(), ...gaveGrounds, ...prompts]), (id): Cause => {
    const fact = state.get('event', id);
    const message = fact?.type === 'message' ? fact : undefined;
    const outcome = message?.settlement?.outcome;
    return {
      id,
      type: fact?.type ?? null,
      from: (fact?.type === 'message' ? fact.sender.peer : fact?.by) ?? null,
      trust: message?.trust ?? null,
      attribution: isDeclared.has(id) ? 'declared' : 'inferred',
      verification: outcome && outcome !== 'refused' ? outcome : 'none',
      gaveGrounds: gaveGrounds.has(id),
      origins: message?.relays.length ? message.origins : undefined,
      settledBy: message?.settlement?.id,
      score: scores.get(id),
    };
  });
}
