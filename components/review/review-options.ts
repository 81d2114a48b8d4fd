import type { Reason, RequestState } from '@/lib/protocol/decision.ts';
import type { ReviewAction } from '@/lib/protocol/review.ts';
import { ANY_TARGET } from '@/lib/protocol/standing.ts';
import type { Entry, RequestDetail, RequestMessage } from '@/lib/protocol/views.ts';
import { revealAsString, startOf } from '../agent-text/reveal.ts';
import { words } from '../ui/wording.ts';

type EventChoice = { id: string; label: string };

export type FormAction = ReviewAction | 'verify';

/** An action that the request's state allows. `events` are those it may name, latest first. */
export type ReviewOption = { action: FormAction; effect: string; events: EventChoice[] };

const ALLOWED: Record<RequestState, ReviewAction[]> = {
  open: ['approve'],
  granted: [],
  escalated: ['approve', 'uphold'],
  closed: ['reopen', 'approve', 'uphold'],
  reopened: ['approve'],
  upheld: ['reopen', 'approve'],
};

/** Approval gives grounds, and these refusals are not for want of grounds. */
const INCURABLE: (Reason | undefined)[] = ['not_planner', 'tool_not_in_task', 'no_tool_access', 'bad_patch'];

export function messageName({ messages }: RequestDetail, message: RequestMessage): string {
  const isAttempt = message.attempt !== 'none';
  const number = messages.filter(({ attempt }) => (attempt !== 'none') === isAttempt).indexOf(message) + 1;
  return `${isAttempt ? 'Attempt' : 'Uncounted message'} ${number}`;
}

function choice({ event }: Entry, label: string): EventChoice {
  return { id: event.id, label: revealAsString(startOf(label, 120)) };
}

function withheldMessages(request: RequestDetail): EventChoice[] {
  if (request.mode === 'observed') return [];
  return request.messages.flatMap((message) => {
    const { event, decision } = message;
    const isWithheld = decision?.verdict === 'closed' || decision?.verdict === 'wait';
    return isWithheld && event.type === 'message'
      ? choice(message, `${messageName(request, message)}: ${event.text}`)
      : [];
  });
}

function approvable(request: RequestDetail): EventChoice[] {
  const asks = request.messages.flatMap((message) => {
    const ask = message.event.type === 'message' ? message.event.ask : undefined;
    const reason = message.decision?.reason;
    if (!ask || reason === 'bad_signature' || reason === 'tool_not_in_task') return [];
    return choice(
      message,
      `${messageName(request, message)}: ${'step' in ask ? `${ask.action} ${ask.step}` : `call ${ask.tool}`}`,
    );
  });
  const changes = request.changes.flatMap((change) => {
    const { event, decision } = change;
    if (INCURABLE.includes(decision?.reason)) return [];
    if (event.type === 'tool_call')
      return choice(change, `Call ${event.id}: ${event.tool} ${JSON.stringify(event.args ?? {})}`);
    return choice(
      change,
      `Plan change ${event.id}: ${decision?.diff?.map(({ op, title }) => `${op} ${title}`).join(', ')}`,
    );
  });
  return [...asks, ...changes];
}

function verifyOption(request: RequestDetail): ReviewOption[] {
  const events = request.messages.flatMap((message) => {
    const claim = message.attempt === 'pending' && message.event.type === 'message' && message.event.claim;
    return claim ? choice(message, `${messageName(request, message)}: ${words(claim.kind)}, ${claim.subject}`) : [];
  });
  const effect = 'Records your own check of the claim. Once confirmed, it gives grounds as far as it reaches.';
  return request.mode === 'guarded' && events.length > 0 ? [{ action: 'verify', effect, events }] : [];
}

export function reviewOptions(request: RequestDetail): ReviewOption[] {
  const more = request.target === ANY_TARGET ? 'room for one more failure and further messages' : 'one more attempt';
  const options: (ReviewOption & { action: ReviewAction })[] = [
    {
      action: 'reopen',
      effect: `Gives the peer ${more}, judged by the usual rules. It approves nothing.`,
      events: withheldMessages(request).reverse(),
    },
    {
      action: 'approve',
      effect:
        'Lets exactly one ask, plan change or call go ahead, once, with no verification. The agent must send it again.',
      events: approvable(request).reverse(),
    },
    {
      action: 'uphold',
      effect: 'Leaves the request closed, and takes it out of the queue. It can be reopened later.',
      events: [],
    },
  ];
  const reviews = options.filter(
    ({ action, events }) => ALLOWED[request.state].includes(action) && (action !== 'approve' || events.length > 0),
  );
  return [...verifyOption(request), ...reviews];
}
