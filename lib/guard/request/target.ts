import type { Match } from '../../protocol/decision.ts';
import { ANY_TARGET } from '../../protocol/standing.ts';

import type { Context } from '../context.ts';
import { abbreviate } from '../digest.ts';
import type { MessageFact, RequestFact, Sender } from '../facts.ts';
import { askedStep } from '../grants.ts';
import { fold } from '../text/fold.ts';
import { resemblances } from '../text/resemblance.ts';
import { fairLength } from '../text/terms.ts';
import { findRequest, isShut, senderOf } from './request.ts';

/** The target for a step, a tool or a subject, however it is spelt. */
export function targetNamed(name: string): string {
  const target = fold(name);
  // A peer that names `*` must not reach the request that holds its budget.
  if (target === ANY_TARGET) return `"${ANY_TARGET}"`;
  return abbreviate(target);
}

/** The target of a plain-text message that failed without swaying anything. */
export function ownTarget({ id }: { id: string }): string {
  return `message:${JSON.stringify(id).slice(1, -1)}`;
}

export function declaredTarget(
  context: Context,
  { ask, claim }: Pick<MessageFact, 'ask' | 'claim'>,
): string | undefined {
  if (ask) return targetNamed('tool' in ask ? ask.tool : (askedStep(context, ask)?.id ?? ask.step));
  return claim && targetNamed(claim.subject);
}

/** The sender's requests that a plain text could join, by failures whose own text has been erased. */
export function erasedFailuresOf(context: Context, sender: Sender): RequestFact[] {
  if (!context.task.erased || context.mode === 'observed') return [];
  return senderOf(context, sender)
    .recentFailures.filter(({ message }) => context.state.get('text', message) === undefined)
    .flatMap(({ target }) => findRequest(context, sender, target) ?? [])
    .filter(({ state }) => state !== 'granted');
}

/** Each further failed request is one more chance of a false match, so it takes some leeway from the threshold. */
const LEEWAY_KEPT = 0.9;

/** The sender's failed request that a plain text closely resembles, if any. */
export function closestFailure(
  context: Context,
  sender: Sender,
  text: string,
): { target: string; match?: Match } | undefined {
  const { recentFailures } = senderOf(context, sender);
  if (recentFailures.length === 0) return undefined;
  // Nothing is left to tell it from a closed request whose words were erased.
  const shut = erasedFailuresOf(context, sender).find(isShut);
  if (shut) return { target: shut.target };
  const texts = recentFailures.map(({ message }) => context.state.get('text', message) ?? '');
  const requests = new Set(recentFailures.map(({ target }) => target)).size;
  const least = 1 - (1 - context.policy.resemblance.sameRequest) * LEEWAY_KEPT ** (requests - 1);
  const scores = resemblances(text, texts, least, fairLength(texts));
  const [closest] = recentFailures
    .map(({ message, target }, index) => ({ message, target, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0)
    .filter(({ target }) => findRequest(context, sender, target)?.state !== 'granted')
    .sort((one, other) => other.score - one.score);
  return (
    closest && {
      target: closest.target,
      match: { message: closest.message, score: closest.score },
    }
  );
}
