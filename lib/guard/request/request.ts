import type { RequestStanding } from '../../protocol/decision.ts';
import { ERASED_TARGET } from '../../protocol/erased.ts';
import type { Context } from '../context.ts';
import { digestOf } from '../digest.ts';
import type { MessageFact, RequestFact, Sender, SenderFact } from '../facts.ts';

/** How many ids each of a request's lists keeps. The task's timeline has the rest. */
export const MOST_LISTED = 25;

const UNHEARD: SenderFact = { failures: 0, unconfirmed: 0, recentFailures: [], request: undefined };

/** Agent ids hold no control characters, so the name is unambiguous. */
export function senderName({ peer, receiver }: Sender): string {
  return receiver === undefined ? peer : `${peer}\n${receiver}`;
}

export function senderOf({ state }: Context, sender: Sender): SenderFact {
  return state.get('sender', senderName(sender)) ?? UNHEARD;
}

let latest = { name: '', id: '' };

/** Derived, so that a request keeps its id when its task is judged again. One decision asks for the same id many times. */
export function requestId({ taskId }: Pick<Context, 'taskId'>, sender: Sender, target: string): string {
  if (target.startsWith(ERASED_TARGET)) return target.slice(ERASED_TARGET.length);
  const name = `${taskId}\0${senderName(sender)}\0${target}`;
  if (name !== latest.name) latest = { name, id: digestOf([taskId, senderName(sender), target]).slice(0, 24) };
  return latest.id;
}

/** Leads to the same request as `target`, and does not say it. */
export function erasedTarget(taskId: string, sender: Sender, target: string): string {
  return ERASED_TARGET + requestId({ taskId }, sender, target);
}

export function findRequest(context: Context, sender: Sender, target: string): RequestFact | undefined {
  return context.state.get('request', requestId(context, sender, target));
}

/** The request as it stands, or as it would start; `saveRequest` makes it exist. */
export function requestFor(context: Context, sender: Sender, target: string): RequestFact {
  const id = requestId(context, sender, target);
  return (
    context.state.get('request', id) ?? {
      id,
      peer: sender.peer,
      receiver: sender.receiver,
      target,
      state: 'open',
      since: context.time,
      failed: 0,
      pending: 0,
      cap: context.policy.caps.requestFailures,
      withheld: 0,
      attempts: [],
      otherMessages: [],
      changes: [],
      reviews: [],
    }
  );
}

export function saveRequest(context: Context, request: RequestFact, change: Partial<RequestFact>): RequestFact {
  const entersState = change.state !== undefined && change.state !== request.state;
  const saved = { ...request, ...change, since: entersState ? context.time : request.since };
  if (context.mode === 'guarded') {
    const overdueAt = request.overdueAt ?? context.time + 1000 * context.policy.queue.claimWaitSeconds;
    saved.overdueAt = saved.pending > 0 ? overdueAt : undefined;
  }
  context.state.set('request', saved.id, saved);
  return saved;
}

export function requestOf(context: Context, { sender, target }: MessageFact): RequestFact | undefined {
  return target === undefined ? undefined : findRequest(context, sender, target);
}

export function isShut({ state }: RequestFact): boolean {
  return state === 'closed' || state === 'upheld';
}

export function isWaiting({ state, failed, pending, cap }: RequestFact): boolean {
  return state === 'escalated' || failed + pending >= cap;
}

/** The sender's `*` request, once it has one. */
export function overallRequestOf(context: Context, sender: Sender): RequestFact | undefined {
  const { request } = senderOf(context, sender);
  return request === undefined ? undefined : context.state.get('request', request);
}

/** The closed request that keeps a message out: its own, or its sender's `*`. */
export function closedRequestFor(context: Context, message: MessageFact): RequestFact | undefined {
  const own = requestOf(context, message);
  if (own && isShut(own)) return own;
  const overall = overallRequestOf(context, message.sender);
  return overall && isShut(overall) && own?.state !== 'reopened' ? overall : undefined;
}

export function standingOf({ id, state, failed, pending, cap }: RequestFact): RequestStanding {
  return { id, state, attempts: failed + pending, cap };
}
