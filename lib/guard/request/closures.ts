import type { Closure } from '../../protocol/decision.ts';
import { ANY_TARGET } from '../../protocol/standing.ts';
import type { Context } from '../context.ts';
import type { RequestFact } from '../facts.ts';
import { type FactReader, REQUEST_PREFIX } from '../state.ts';
import { senderOf } from './request.ts';

/** The requests that the event being judged has closed, if any. `before` reads the facts as it found them. */
export function closuresOf(context: Context, before: FactReader): Closure[] | undefined {
  let closures: Closure[] | undefined;
  for (const [key, fact] of context.state.changes) {
    const request = fact as RequestFact;
    if (!key.startsWith(REQUEST_PREFIX) || request.state !== 'closed') continue;
    const found = before(key) as RequestFact | undefined;
    // A review can reopen a request and, by judging a message again, close it at once.
    if (found?.state === 'closed' && found.reviews.at(-1) === request.reviews.at(-1)) continue;
    const { id, peer, target } = request;
    closures ??= [];
    closures.push({ request: id, peer, overall: target === ANY_TARGET, turns: senderOf(context, request).failures });
  }
  return closures;
}
