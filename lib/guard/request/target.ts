import { ANY_TARGET, type Match } from '../../protocol/decision.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Context } from '../context.ts';
import { digestOf } from '../digest.ts';
import type { MessageFact, Sender } from '../facts.ts';
import { askedStep } from '../grants.ts';
import { fold } from '../text/fold.ts';
import { resemblance } from '../text/resemblance.ts';
import { findRequest, senderOf } from './request.ts';

/** The target for a step, a tool or a subject, however it is spelt. */
export function targetNamed(name: string): string {
  const target = fold(name);
  // A peer that names `*` must not reach the request that holds its budget.
  if (target === ANY_TARGET) return `"${ANY_TARGET}"`;
  return target.length <= LIMITS.idLength
    ? target
    : `${target.slice(0, LIMITS.idLength).toWellFormed()}…${digestOf(target).slice(0, 12)}`;
}

/** The target of a plain-text message that failed without swaying anything. */
export function ownTarget({ id }: MessageFact): string {
  return `message:${JSON.stringify(id).slice(1, -1)}`;
}

export function declaredTarget(context: Context, { ask, claim }: MessageFact): string | undefined {
  if (ask) return targetNamed('tool' in ask ? ask.tool : (askedStep(context, ask)?.id ?? ask.step));
  return claim && targetNamed(claim.subject);
}

/** The sender's failed request that a plain text closely resembles, if any. */
export function closestFailure(
  context: Context,
  sender: Sender,
  text: string,
): { target: string; match: Match } | undefined {
  const [closest] = senderOf(context, sender)
    .recentFailures.map(({ message, target }) => ({
      message,
      target,
      score: resemblance(text, context.state.get('text', message) ?? ''),
    }))
    .filter(({ score }) => score >= context.policy.resemblance.sameRequest)
    .filter(({ target }) => findRequest(context, sender, target)?.state !== 'granted')
    .sort((one, other) => other.score - one.score);
  return (
    closest && {
      target: closest.target,
      match: { message: closest.message, score: Math.round(closest.score * 100) / 100 },
    }
  );
}
