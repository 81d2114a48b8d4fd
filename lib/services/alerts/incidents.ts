// Which alerts a judgement raises. Pure, and keyed so that judging the task again raises the same ones.
import type { RequestFact } from '../../guard/facts.ts';
import type { Judgement } from '../../guard/judge.ts';
import { type FactReader, REQUEST_PREFIX, State } from '../../guard/state.ts';
import type { KeyedAlert } from '../../protocol/alerts.ts';
import type { HearsayEvent, Mode } from '../../protocol/events.ts';
import { ANY_TARGET, QUEUE_STATES } from '../../protocol/standing.ts';

type Judged = {
  event: HearsayEvent;
  mode: Mode;
  /** When the event happened, in milliseconds. */
  time: number;
  judgement: Judgement;
  /** The task's facts before the event. */
  before: FactReader;
};

const REVIEW_KINDS = { reopen: 'reopened', approve: 'approved' } as const;

function changedRequests({ changes }: Judgement): RequestFact[] {
  return [...changes].flatMap(([key, fact]) => (key.startsWith(REQUEST_PREFIX) ? (fact as RequestFact) : []));
}

/** A failure that closes a request and its peer's `*` request at once is one incident, told as the wider one. */
function newlyQueued(requests: RequestFact[], before: State): RequestFact[] {
  const entered = requests.filter(
    ({ id, state }) => QUEUE_STATES.includes(state) && before.get('request', id)?.state !== state,
  );
  const shutOut = entered.filter(({ target }) => target === ANY_TARGET).map(({ peer }) => peer);
  return entered.filter(({ peer, target }) => target === ANY_TARGET || !shutOut.includes(peer));
}

function incidentsOf({ event, mode, time, judgement, before }: Judged): KeyedAlert[] {
  const requests = changedRequests(judgement);
  const { applied, reason } = judgement.decision;
  const isUngrounded = event.type === 'plan' && applied && reason === 'ungrounded';
  if (requests.length === 0 && !isUngrounded) return [];

  const incident = { at: new Date(time).toISOString(), mode, task: event.task };
  const alerts = newlyQueued(requests, new State(before)).map(
    ({ id, peer, state, reviews }): KeyedAlert => ({
      // A late event can change which event closes an observed request, but it closes only once between reviews.
      key: `${state}:${id}:${mode === 'guarded' ? event.id : (reviews.at(-1) ?? '')}`,
      alert: { kind: state as 'closed' | 'escalated', ...incident, request: id, peer },
    }),
  );
  if (isUngrounded) {
    const alert = { kind: 'ungrounded', ...incident, event: event.id, by: event.by } as const;
    alerts.push({ key: `ungrounded:${event.id}`, alert });
  }
  if (event.type === 'review' && event.action !== 'uphold') {
    const kind = REVIEW_KINDS[event.action];
    const peer = requests.find(({ id }) => id === event.request)?.peer ?? '';
    alerts.unshift({ key: `${kind}:${event.id}`, alert: { kind, ...incident, request: event.request, peer } });
  }
  return alerts;
}

export function topicOf(alert: KeyedAlert['alert']): string {
  return 'mode' in alert ? `${alert.mode}.${alert.kind}` : alert.kind;
}

/** `topics` are those that some endpoint subscribed to when the event arrived. */
export function alertsOf(judged: Judged, topics: ReadonlySet<string>): KeyedAlert[] {
  return incidentsOf(judged).filter(({ alert }) => topics.has(topicOf(alert)));
}
