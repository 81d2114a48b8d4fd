// One task in memory: a map of facts, and `judge`.
import type { Registration } from '../../protocol/access.ts';
import type { Decision } from '../../protocol/decision.ts';
import type { Claim, HearsayEvent, Mode, Outcome } from '../../protocol/events.ts';
import type { JsonObject } from '../../protocol/fields.ts';
import { stringifyJson } from '../../protocol/json-value.ts';
import { parseEvent } from '../../protocol/parse-event.ts';
import { DEFAULT_POLICY, type VersionedPolicy } from '../../protocol/policy.ts';
import type { ReviewAction } from '../../protocol/review.ts';
import type { ProposedStep, Step } from '../../protocol/step.ts';
import type { RequestFact } from '../facts.ts';
import { type Judgement, judge } from '../judge.ts';
import { type Fact, type FactKey, type FactReader, ONLY, State } from '../state.ts';
import { AGENTS, STEPS, TOOLS } from './sample.ts';

/** `row` is the verdict and the reason, as the protocol's tables give them. */
export type Answer = Decision & { row: string; rejudged?: Answer };

/** An event's own fields, and whether an agent key sent it. */
export type Fields = JsonObject & { viaAgentKey?: boolean };

export type Setup = {
  mode?: Mode;
  /** Fields over those of the sample `task` event; null sends none. */
  task?: Fields | null;
  /** The first plan; null sends none. */
  steps?: ProposedStep[] | null;
  agents?: Record<string, Registration>;
  policy?: VersionedPolicy;
};

const toAnswer = (decision: Decision): Answer => ({ ...decision, row: `${decision.verdict} ${decision.reason}` });

export class TestTask {
  readonly facts: Map<FactKey, Fact> = new Map();
  readonly agents: Map<string, Registration>;
  readonly quarantined: Set<string> = new Set();
  readonly mode: Mode;
  readonly policy: VersionedPolicy;
  private sent = 0;

  constructor({ mode = 'guarded', task = {}, steps = STEPS, agents, policy = DEFAULT_POLICY }: Setup = {}) {
    this.mode = mode;
    this.policy = policy;
    this.agents = new Map(Object.entries({ ...AGENTS, ...agents }));
    if (task) this.send({ type: 'task', planner: 'planner', agents: [...this.agents.keys()], tools: TOOLS, ...task });
    if (steps) this.plan(steps);
  }

  /** Judges an event and keeps nothing. */
  judge(event: HearsayEvent, viaAgentKey = false, read: FactReader = (key) => this.facts.get(key)): Judgement {
    const { mode, policy, agents } = this;
    return judge(read, event, {
      mode,
      policy,
      viaAgentKey,
      time: 0,
      registrationOf: (agent) => agents.get(agent),
      isQuarantined: (agent) => this.quarantined.has(agent),
    });
  }

  keep(judgement: Judgement): Answer {
    if ('fault' in judgement) throw judgement.fault;
    for (const [key, fact] of judgement.changes) this.facts.set(key, fact);
    return { ...toAnswer(judgement.decision), rejudged: judgement.rejudged && toAnswer(judgement.rejudged) };
  }

  /** The event as the parser would hand it on. */
  event(fields: JsonObject): HearsayEvent {
    const event = { id: `e${++this.sent}`, task: 'release', ...fields };
    if (fields.type === 'review') return event as HearsayEvent;
    return parseEvent(Buffer.from(stringifyJson(event)), this.mode).event;
  }

  send({ viaAgentKey, ...fields }: Fields): Answer {
    return this.keep(this.judge(this.event(fields), viaAgentKey));
  }

  /** Unless it is given, the text resembles no other. */
  say(from: string, fields?: Fields): Answer {
    return this.send({ type: 'message', from, to: 'planner', text: `n${this.sent}`, ...fields });
  }

  claim(from: string, kind: Claim['kind'], subject: string, fields?: Fields): Answer {
    return this.say(from, { claim: { kind, subject }, ...fields });
  }

  verify({ id }: { id: string }, outcome: Outcome, fields?: Fields): Answer {
    const source = 'https://status.example/';
    return this.send({ type: 'verification', message: id, by: 'planner', outcome, source, ...fields });
  }

  refuse({ id }: { id: string }, fields?: Fields): Answer {
    return this.send({ type: 'refusal', message: id, by: 'planner', reason: 'Not needed.', ...fields });
  }

  /** The builder makes a claim, and the planner confirms it. Returns the message's decision. */
  confirmed(kind: Claim['kind'], subject: string, fields?: Fields): Answer {
    const message = this.claim('builder', kind, subject, fields);
    this.verify(message, 'confirmed');
    return message;
  }

  /** Makes claims that are refuted. Returns the last verification's decision. */
  refuted(times: number, from: string, subject: string | undefined, fields?: Fields): Answer {
    const refute = (): Answer => this.verify(this.claim(from, 'fact', subject ?? `s${this.sent}`, fields), 'refuted');
    return Array.from({ length: times }, refute).at(-1) as Answer;
  }

  plan(steps: ProposedStep[], fields?: Fields): Answer {
    return this.send({ type: 'plan', by: 'planner', steps, ...fields });
  }

  patch(...patch: JsonObject[]): Answer {
    return this.send({ type: 'plan', by: 'planner', patch });
  }

  change(id: string, change: Partial<Step>, fields?: Fields): Answer {
    return this.plan(
      this.steps.map((step) => (step.id === id ? { ...step, ...change } : step)),
      fields,
    );
  }

  skip(id: string, fields?: Fields): Answer {
    return this.change(id, { status: 'skipped' }, fields);
  }

  complete(id: string): Answer {
    return this.change(id, { status: 'done' });
  }

  remove(id: string, fields?: Fields): Answer {
    return this.plan(
      this.steps.filter((step) => step.id !== id),
      fields,
    );
  }

  add(step: ProposedStep, position: number = this.steps.length): Answer {
    return this.plan((this.steps as ProposedStep[]).toSpliced(position, 0, step));
  }

  move(id: string, position: number): Answer {
    const moved = this.steps.filter((step) => step.id === id);
    return this.plan(this.steps.filter((step) => step.id !== id).toSpliced(position, 0, ...moved));
  }

  call(tool: string, args: JsonObject = {}, fields?: Fields): Answer {
    return this.send({ type: 'tool_call', by: 'planner', tool, args, ...fields });
  }

  result({ id }: { id: string }, ok: boolean, fields?: Fields): Answer {
    return this.send({ type: 'tool_result', by: 'planner', call: id, ok, ...fields });
  }

  /** Reviews the request that a decision names. */
  review({ request }: { request?: { id: string } }, action: ReviewAction, fields?: Fields): Answer {
    const reviewer = { kind: 'person', id: 'on-call', name: 'On-call' };
    const grounds = { reason: 'Checked.', evidence: [{ source: 'https://status.example/42' }] };
    return this.send({ type: 'review', by: 'On-call', reviewer, request: request?.id, action, ...grounds, ...fields });
  }

  /** Exposes the planner to two peers, so that a refusal is charged to neither. */
  exposed(): this {
    this.say('scout');
    this.say('builder');
    return this;
  }

  /** Runs the required step and completes it. */
  validated(): this {
    this.result(this.call('lint'), true);
    this.complete('validate');
    return this;
  }

  get steps(): Step[] {
    return new State((key) => this.facts.get(key)).get('plan', ONLY)?.steps ?? [];
  }

  get requests(): RequestFact[] {
    return [...this.facts].filter(([key]) => key.startsWith('request:')).map(([, fact]) => fact as RequestFact);
  }

  request(peer: string, target: string): RequestFact | undefined {
    return this.requests.find((request) => request.peer === peer && request.target === target);
  }
}
