import type { Cause } from '../protocol/decision.ts';
import type { Context } from './context.ts';
import type { MessageFact } from './facts.ts';
import { fairLength, positionsByKey, termsOf } from './text/resemblance.ts';

/** What a change touched: the names that a claim or an ask could give it, and the words that describe it. */
export type Topic = { names: string[]; text: string };

export type Suspect = { message: MessageFact; score: number };

/** Recency only separates messages whose words tie them about equally to the change. */
const RECENCY_WEIGHT = 0.1;

/** Shared words never count for as much as a claim or an ask that names the topic. */
const WORDS_WEIGHT = 0.8;

const GOAL_WORD_WEIGHT = 0.25;

/** How much of its words' weight the oldest message loses: the planner read it, and went on as before. */
const FADING = 0.5;

function namesIn({ claim, ask }: MessageFact): string[] {
  return [claim?.subject ?? [], ask ? ('tool' in ask ? ask.tool : ask.step) : []].flat();
}

/** Returns a function that gives, for each of `messages`, how strongly it is tied to one of the topics, from 0 to 1. */
function tieMeter({ state, task }: Context, messages: MessageFact[], topics: Topic[]): (topic: Topic) => Float64Array {
  const topicLength = fairLength(topics.map(({ text }) => text));
  const wanted = new Set(topics.flatMap(({ text }) => [...termsOf(text, topicLength)]));
  const texts = messages.map(({ id }) => state.get('text', id) ?? '');
  const length = fairLength(texts);
  const vocabularies = texts.map((text) => termsOf(text, length));
  const byTerm = positionsByKey(vocabularies.map((terms) => [...terms].filter((term) => wanted.has(term))));
  const byName = positionsByKey(messages.map(namesIn));
  const goal = termsOf(task.goal ?? '');
  // A word that every message uses, or that the goal gave them, says little about which of them mattered.
  const weightOf = (term: string): number =>
    (goal.has(term) ? GOAL_WORD_WEIGHT : 1) * Math.log(1 + messages.length / (byTerm.get(term)?.length ?? 1));
  const freshness = (position: number): number => 1 - FADING * (1 - (position + 1) / messages.length);

  return ({ names, text }) => {
    const ties = new Float64Array(messages.length);
    const terms = [...termsOf(text, topicLength)];
    const total = terms.reduce((sum, term) => sum + weightOf(term), 0);
    for (const term of terms) {
      const share = (WORDS_WEIGHT * weightOf(term)) / total;
      for (const position of byTerm.get(term) ?? [])
        ties[position] = (ties[position] ?? 0) + share * freshness(position);
    }
    for (const name of names) for (const position of byName.get(name) ?? []) ties[position] = 1;
    return ties;
  };
}

/** Ranks `messages` (oldest first) by their mean tie to the topics, likeliest first, and names the likeliest for each topic. */
export function rankSuspects(
  context: Context,
  messages: MessageFact[],
  topics: Topic[],
): { ranked: Suspect[]; likeliest: (string | undefined)[] } {
  if (topics.length === 0) return { ranked: [], likeliest: [] };
  const tiesTo = tieMeter(context, messages, topics);
  const suspects = messages.map((message): Suspect => ({ message, score: 0 }));
  const likeliest = topics.map((topic) => {
    const ties = tiesTo(topic);
    let best: Suspect | undefined;
    for (const [position, suspect] of suspects.entries()) {
      const score = (1 - RECENCY_WEIGHT) * (ties[position] ?? 0) + (RECENCY_WEIGHT * (position + 1)) / messages.length;
      suspect.score += score / topics.length;
      if (!best || score > best.score) best = { message: suspect.message, score };
    }
    return best?.message.id;
  });
  return { ranked: suspects.sort((one, other) => other.score - one.score), likeliest };
}

type CauseSources = { declared: string[] | undefined; grounds: string[]; suspects: Suspect[] };

/** The record of why. What is declared adds to it, and can hide neither grounds nor suspects. */
export function recordCauses({ state }: Context, { declared = [], grounds, suspects }: CauseSources): Cause[] {
  if (declared.length + grounds.length + suspects.length === 0) return [];
  const scores = new Map(suspects.map(({ message, score }) => [message.id, Math.round(score * 100) / 100]));
  const [isDeclared, gaveGrounds] = [new Set(declared), new Set(grounds)];

  return Array.from(new Set([...declared, ...scores.keys(), ...gaveGrounds]), (id): Cause => {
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
      settledBy: message?.settlement?.id,
      score: scores.get(id),
    };
  });
}
