import type { Cause } from '../protocol/decision.ts';
import type { Context } from './context.ts';
import type { MessageFact } from './facts.ts';
import { termsOf } from './text/resemblance.ts';

/** What a change touched: the names that a claim or an ask could give it, and the words that describe it. */
export type Topic = { names: string[]; text: string };

export type Suspect = { message: MessageFact; score: number };

/** Recency only separates messages whose words tie them about equally to the change. */
const RECENCY_WEIGHT = 0.1;

function namesTopic({ claim, ask }: MessageFact, { names }: Topic): boolean {
  const asked = ask && ('tool' in ask ? ask.tool : ask.step);
  return names.some((name) => name === asked || name === claim?.subject);
}

/** Returns a function that ranks `messages` (oldest first) as causes of a topic, likeliest first. */
export function suspectRanker({ state }: Context, messages: MessageFact[]): (topic: Topic) => Suspect[] {
  const vocabularies = messages.map(({ id }) => termsOf(state.get('text', id) ?? ''));
  // A word that every message uses says little about which of them mattered.
  const weightOf = (term: string): number =>
    Math.log(1 + messages.length / Math.max(1, vocabularies.filter((terms) => terms.has(term)).length));

  return (topic) => {
    const weights = Array.from(termsOf(topic.text), (term) => ({ term, weight: weightOf(term) }));
    const total = weights.reduce((sum, { weight }) => sum + weight, 0) || 1;
    const suspects = messages.map((message, index): Suspect => {
      const shared = weights.reduce((sum, { term, weight }) => sum + (vocabularies[index]?.has(term) ? weight : 0), 0);
      const tie = namesTopic(message, topic) ? 1 : (0.8 * shared) / total;
      return { message, score: (1 - RECENCY_WEIGHT) * tie + (RECENCY_WEIGHT * (index + 1)) / messages.length };
    });
    return suspects.sort((one, other) => other.score - one.score);
  };
}

type CauseSources = { declared: string[] | undefined; grounds: string[]; suspects: Suspect[] };

/** The record of why. What is declared adds to it, and can hide neither grounds nor suspects. */
export function recordCauses({ state }: Context, { declared = [], grounds, suspects }: CauseSources): Cause[] {
  const scores = new Map<string, number>();
  for (const { message, score } of suspects)
    if (!scores.has(message.id)) scores.set(message.id, Math.round(score * 100) / 100);

  return Array.from(new Set([...declared, ...scores.keys(), ...grounds]), (id): Cause => {
    const fact = state.get('event', id);
    const message = fact?.type === 'message' ? fact : undefined;
    const outcome = message?.settlement?.outcome;
    return {
      id,
      type: fact?.type ?? null,
      from: (fact?.type === 'message' ? fact.sender.peer : fact?.by) ?? null,
      trust: message?.trust ?? null,
      attribution: declared.includes(id) ? 'declared' : 'inferred',
      verification: outcome && outcome !== 'refused' ? outcome : 'none',
      gaveGrounds: grounds.includes(id),
      settledBy: message?.settlement?.id,
      score: scores.get(id),
    };
  });
}
