// How messages move their requests. A message is one attempt at most, and a failure is never refunded.
import type { RequestState } from '../../protocol/decision.ts';
import type { Context } from '../context.ts';
import type { MessageFact, RequestFact } from '../facts.ts';
import { keepLatest } from '../state.ts';
import { countFailure } from './budget.ts';
import { isShut, MOST_LISTED, requestFor, requestOf, saveRequest } from './request.ts';
import { ownTarget } from './target.ts';

function canCount({ forged, quarantined, verdict, attempt }: MessageFact): boolean {
  if (forged || quarantined || verdict === 'closed' || verdict === 'wait') return false;
  return attempt === undefined || attempt === 'pending';
}

/** A pending attempt never drops off the list, since that is where a reviewer finds it. The cap bounds how many there are. */
function listAttempt({ state }: Context, { attempts, pending }: RequestFact, id: string): string[] {
  if (pending === 0 || attempts.length < MOST_LISTED) return keepLatest(attempts, id, MOST_LISTED);
  const dropped = attempts.find((other) => state.message(other)?.attempt !== 'pending');
  return [...attempts.filter((other) => other !== dropped), id];
}

/** Marks the message as an attempt, and returns its request with the message listed and no longer pending. */
function enter(
  context: Context,
  message: MessageFact,
  attempt: MessageFact['attempt'],
  target = ownTarget(message),
): RequestFact {
  const request = requestFor(context, message.sender, message.target ?? target);
  context.state.set('event', message.id, { ...message, attempt, target: request.target });
  if (message.attempt === 'pending') return { ...request, pending: request.pending - 1 };
  return { ...request, attempts: listAttempt(context, request, message.id) };
}

const openAgain = (state: RequestState): RequestState => (state === 'granted' ? 'open' : state);

export function beginAttempt(context: Context, message: MessageFact): RequestFact {
  const request = enter(context, message, 'pending');
  return saveRequest(context, request, { pending: request.pending + 1, state: openAgain(request.state) });
}

/** Returns the request, or nothing if the message cannot fail (again). `swayed` is the target for plain text that has none. */
export function failAttempt(context: Context, message: MessageFact, swayed?: string): RequestFact | undefined {
  if (!canCount(message)) return undefined;
  const request = enter(context, message, 'failed', swayed);
  // Plain text can turn out to belong to a request that is already full; then only the sender's budget pays.
  const failed = Math.min(request.failed + 1, request.cap - request.pending);
  const closes = failed >= request.cap && !isShut(request);
  const saved = saveRequest(context, request, { failed, state: closes ? 'closed' : openAgain(request.state) });
  countFailure(context, message.sender, { message: message.id, target: request.target });
  return saved;
}

/** A confirmed claim grants its request, or escalates it when its ask still lacks grounds. Only a reviewer undoes a closing. */
export function confirmAttempt(
  context: Context,
  message: MessageFact,
  askLacksGrounds: boolean,
): RequestFact | undefined {
  const request = canCount(message) ? enter(context, message, 'confirmed') : requestOf(context, message);
  if (!request) return undefined;
  const stays = isShut(request) || (request.state === 'escalated' && !message.ask);
  return saveRequest(context, request, stays ? {} : { state: askLacksGrounds ? 'escalated' : 'granted' });
}

export function noteWithheld(context: Context, message: MessageFact, request: RequestFact): RequestFact {
  const otherMessages = keepLatest(request.otherMessages, message.id, MOST_LISTED);
  return saveRequest(context, request, { withheld: request.withheld + 1, otherMessages });
}

export function noteAllowed(context: Context, message: MessageFact): RequestFact | undefined {
  const request = requestOf(context, message);
  if (!request) return undefined;
  // A reopening lets one message past a closed `*` request, not a stream of them.
  const state = request.state === 'reopened' ? 'open' : request.state;
  return saveRequest(context, request, {
    state,
    otherMessages: keepLatest(request.otherMessages, message.id, MOST_LISTED),
  });
}
