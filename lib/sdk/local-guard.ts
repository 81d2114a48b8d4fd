import type { RequestFact } from '../guard/facts.ts';
import { type Judgement, judge } from '../guard/judge.ts';
import { inJudgingOrder, placeOf } from '../guard/order.ts';
import { standingOf } from '../guard/request/request.ts';
import { answerReview } from '../guard/request/reviewing.ts';
import { type Fact, type FactKey, ONLY, REQUEST_PREFIX, State } from '../guard/state.ts';
import { type Registration, registrationSchema } from '../protocol/access.ts';
import { checkRetry, unknownTask, wrongMode } from '../protocol/admission.ts';
import type { Decision, RequestStanding } from '../protocol/decision.ts';
import { HearsayError, parseInput } from '../protocol/errors.ts';
import type { HearsayEvent, Mode, SentEvent } from '../protocol/events.ts';
import { type ParsedEvent, parseEvent } from '../protocol/parse-event.ts';
import { DEFAULT_POLICY, type VersionedPolicy } from '../protocol/policy.ts';
import {
  type Actor,
  newReviewEvent,
  type ReviewAction,
  type ReviewInput,
  reviewInputSchemas,
} from '../protocol/review.ts';
import type { Step } from '../protocol/step.ts';
import type { BatchAnswer, ReviewAnswer } from '../protocol/views.ts';
import type { Backend, Review } from './backend.ts';

export type LocalGuardOptions = { agents?: Record<string, Registration>; policy?: VersionedPolicy };
export type LocalRequest = RequestStanding & { task: string; peer: string; target: string };

type Logged = {
  event: HearsayEvent;
  body: Buffer;
  place: bigint;
  agents: Map<string, Registration>;
  decision: Decision | null;
};
type LocalTask = { mode: Mode; log: Map<string, Logged>; facts: Map<FactKey, Fact>; stale: boolean };

const REVIEWER: Actor = { kind: 'person', id: 'local', name: 'Local reviewer' };

/** The server's rules in this process, with nothing stored: for unit tests. It acts as a runtime key would. */
export class LocalGuard implements Backend {
  #agents: Map<string, Registration> = new Map();
  readonly #policy: VersionedPolicy;
  readonly #tasks: Map<string, LocalTask> = new Map();

  constructor({ agents = {}, policy = DEFAULT_POLICY }: LocalGuardOptions = {}) {
    this.#policy = policy;
    for (const [id, registration] of Object.entries(agents)) this.register(id, registration);
  }

  register(agent: string, registration: Registration): void {
    // A new map, since each event keeps the one that it arrived under.
    this.#agents = new Map(this.#agents).set(agent, parseInput(registrationSchema, registration));
  }

  async guard(sent: SentEvent): Promise<Decision> {
    const parsed = parseEvent(Buffer.from(JSON.stringify(sent)), 'guarded');
    if (parsed.event.type !== 'task' && !this.#tasks.has(parsed.event.task)) throw unknownTask(parsed.event.task);
    const { task, logged, duplicate } = this.#admit(parsed, 'guarded');
    if (!duplicate) this.#apply(task, logged, this.#judge(task, logged));
    return { ...structuredClone(logged.decision as Decision), ...(duplicate && { duplicate }) };
  }

  async observe(events: string[]): Promise<BatchAnswer> {
    const answer: BatchAnswer = { stored: 0, duplicates: 0, errors: [] };
    for (const [index, text] of events.entries()) {
      try {
        const { task, logged, duplicate } = this.#admit(parseEvent(Buffer.from(text), 'observed'), 'observed');
        task.log.set(logged.event.id, logged);
        task.stale = true;
        answer[duplicate ? 'duplicates' : 'stored']++;
      } catch (error) {
        if (!(error instanceof HearsayError)) throw error;
        answer.errors.push({ index, ...error.problem });
      }
    }
    return answer;
  }

  async readEvent(id: string, eventId: string): ReturnType<Backend['readEvent']> {
    const task = this.#read(id);
    const logged = task.log.get(eventId);
    return (
      logged && {
        event: logged.event,
        decision: logged.decision,
        settlement: stateOf(task).message(eventId)?.settlement,
      }
    );
  }

  async readPlan(task: string): Promise<Step[]> {
    // A copy, or a caller that edits the plan to propose it would have changed it already.
    return structuredClone(stateOf(this.#read(task)).get('plan', ONLY)?.steps ?? []);
  }

  async reviewsAfter(task: string, id: string): Promise<Review[]> {
    const events = this.events(task).map(({ event }) => event);
    return events.slice(events.findIndex((event) => event.id === id) + 1).filter((event) => event.type === 'review');
  }

  /** A task's events in order of arrival, each with its latest decision. */
  events(task: string): { event: HearsayEvent; decision: Decision | null }[] {
    return Array.from(this.#read(task).log.values(), ({ event, decision }) => ({ event, decision }));
  }

  requests(task: string): LocalRequest[] {
    const facts = [...this.#read(task).facts].filter(([key]) => key.startsWith(REQUEST_PREFIX));
    return facts
      .map(([, fact]) => fact as RequestFact)
      .map((request) => ({ ...standingOf(request), task, peer: request.peer, target: request.target }));
  }

  /** Acts as a reviewer. It throws where the server would answer with an error. */
  review(request: string, action: ReviewAction, input: Partial<ReviewInput>): ReviewAnswer {
    const id = [...this.#tasks.keys()].find((task) => stateOf(this.#read(task)).get('request', request));
    if (id === undefined) throw new HearsayError('unknown_request', 'There is no such request.');
    const task = this.#read(id);
    const event = newReviewEvent(
      { task: id, request, action, reviewer: REVIEWER },
      parseInput(reviewInputSchemas[action], input),
    );
    const logged = this.#logged(event, Buffer.from(JSON.stringify(event)), task.mode);
    const judgement = this.#judge(task, logged);
    const answer = answerReview(event, judgement);
    this.#apply(task, logged, judgement);
    return answer;
  }

  #logged(event: HearsayEvent, body: Buffer, mode: Mode): Logged {
    return { event, body, place: placeOf(event, mode, Date.now()), agents: this.#agents, decision: null };
  }

  #admit({ event, body }: ParsedEvent, mode: Mode): { task: LocalTask; logged: Logged; duplicate: boolean } {
    const task = this.#tasks.get(event.task) ?? { mode, log: new Map(), facts: new Map(), stale: false };
    if (task.mode !== mode) throw wrongMode(task.mode);
    this.#tasks.set(event.task, task);
    const first = task.log.get(event.id);
    if (first) checkRetry(first.body, body);
    return { task, logged: first ?? this.#logged(event, body, mode), duplicate: !!first };
  }

  #judge({ mode, facts }: LocalTask, { event, agents }: Logged): Judgement {
    const circumstances = { mode, policy: this.#policy, viaAgentKey: false, time: Date.now() };
    return judge((key) => facts.get(key), event, { ...circumstances, registrationOf: (agent) => agents.get(agent) });
  }

  #apply({ log, facts }: LocalTask, logged: Logged, { decision, rejudged, changes }: Judgement): void {
    for (const [key, fact] of changes) facts.set(key, fact);
    logged.decision = decision;
    log.set(logged.event.id, logged);
    if (rejudged) (log.get(rejudged.id) as Logged).decision = rejudged;
  }

  /** An observed task is judged when it is read, since its events may come in any order. */
  #read(id: string): LocalTask {
    const task = this.#tasks.get(id);
    if (!task) throw unknownTask(id);
    if (task.stale) {
      Object.assign(task, { facts: new Map(), stale: false });
      for (const logged of inJudgingOrder([...task.log.values()])) this.#apply(task, logged, this.#judge(task, logged));
    }
    return task;
  }
}

function stateOf({ facts }: LocalTask): State {
  return new State((key) => facts.get(key));
}
