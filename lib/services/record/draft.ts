// Judge, append, derive: the path that every event takes, however it came in.
import type { MessageFact, RequestFact } from '../../guard/facts.ts';
import { type Judgement, judge } from '../../guard/judge.ts';
import { placeOf } from '../../guard/order.ts';
import { type Fact, type FactKey, ONLY, REQUEST_PREFIX, State } from '../../guard/state.ts';
import type { Decision } from '../../protocol/decision.ts';
import type { HearsayEvent } from '../../protocol/events.ts';
import { stringifyJson } from '../../protocol/json-value.ts';
import { passes, QUEUE_STATES } from '../../protocol/standing.ts';
import { millisecondsOf } from '../../protocol/time.ts';
import type { Baseline } from '../../store/erasure/baselines.ts';
import type { LoggedEvent } from '../../store/log.ts';
import type { TaskWrite } from '../../store/task-write.ts';
import type { TaskRow } from '../../store/tasks.ts';
import { alertsOf } from '../alerts/incidents.ts';
import type { Caller } from '../caller.ts';
import type { ProjectSettings } from '../settings.ts';
import { addToTally } from './tally.ts';
import type { HeldTask } from './task-cache.ts';

export type Sender = Pick<Caller, 'id' | 'agent'>;

const FACT_OVERHEAD_BYTES = 200;
/** A patch of a few bytes derives a whole plan, so what was sent does not bound a statement's size. */
const FULL_BYTES = 8 * 1024 * 1024;

const isQueued = (fact: Fact | undefined): number =>
  Number(!!fact && QUEUE_STATES.includes((fact as RequestFact).state));

const isAttempt = (fact: Fact): boolean => !!((fact as MessageFact).attempt ?? (fact as MessageFact).settlement);

/** The next version of one task. Nothing outside it changes until it has been written and `commit` is called. */
export class TaskDraft {
  readonly task: TaskRow;
  /** Facts that the rules asked for and this process does not hold. If there are any, the draft is void. */
  readonly unread: Set<FactKey> = new Set();
  readonly faults: unknown[] = [];
  /** Roughly, what it has derived since it last handed over its rows. */
  unwrittenBytes = 0;
  private readonly changes: Map<FactKey, Fact> = new Map();
  private readonly rows: Pick<TaskWrite, 'events' | 'laterDecisions' | 'planChanges' | 'alerts'> = {
    events: [],
    laterDecisions: [],
    planChanges: [],
    alerts: [],
  };
  private lastPlace: bigint | undefined;
  private bytes = 0;

  /** `stored` is the row that the write must follow, where it is ahead of what `held` has judged. */
  constructor(
    private readonly held: HeldTask,
    private readonly settings: ProjectSettings,
    stored: TaskRow = held.task,
  ) {
    this.task = { ...stored, version: stored.version + 1, tally: { ...held.task.tally } };
    this.lastPlace = held.lastPlace;
  }

  readonly read = (key: FactKey): Fact | undefined => {
    const fact = this.changes.get(key) ?? this.held.facts.get(key);
    if (fact === undefined && !this.held.whole && !this.held.facts.has(key)) this.unread.add(key);
    return fact;
  };

  /** Takes in what was derived from the events that it starts after. */
  resume({ facts, planChanges }: Pick<Baseline, 'facts' | 'planChanges'>): this {
    for (const [key, fact] of facts) {
      this.changes.set(key, fact);
      this.bytes += typeof fact === 'string' ? fact.length : 0;
    }
    for (const row of planChanges) this.rows.planChanges.push(row);
    return this;
  }

  /** Adds an event to the log, not yet judged. */
  append(event: HearsayEvent, body: Buffer, sender: Sender): LoggedEvent {
    const { task } = this;
    // Arrival order must survive a clock that steps back, or differs between servers.
    task.receivedAt = Math.max(task.receivedAt, Date.now());
    task.events++;
    const place = placeOf(event, task.mode, task.receivedAt);
    const logged: LoggedEvent = {
      event,
      body,
      seq: ++task.head,
      // A review follows all that its reviewer saw, whatever times those events claim.
      place: event.type === 'review' && this.lastPlace !== undefined && this.lastPlace > place ? this.lastPlace : place,
      receivedAt: task.receivedAt,
      settingsVersion: this.settings.version,
      sentBy: sender.id,
      viaAgentKey: sender.agent !== undefined,
      decision: null,
    };
    this.rows.events.push(logged);
    return logged;
  }

  /** Whether an event can be judged next, or belongs before one that has been judged. */
  follows({ event, place }: LoggedEvent): boolean {
    if (event.type === 'task') return this.held.task.events === 0;
    return this.lastPlace === undefined || place >= this.lastPlace;
  }

  /** Judges an event and derives from it. `decision` is the decision's JSON, which the caller puts on the record. */
  derive(logged: LoggedEvent): { judgement: Judgement; decision: string } {
    const { event, place, seq, settingsVersion, viaAgentKey } = logged;
    const { mode, tally } = this.task;
    const time = mode === 'observed' && event.at ? millisecondsOf(event.at) : logged.receivedAt;
    const judgement = judge(this.read, event, {
      mode,
      policy: this.settings.policy(settingsVersion),
      registrationOf: (agent) => this.settings.registrationOf(agent, settingsVersion),
      isQuarantined: this.settings.quarantineTest(settingsVersion),
      viaAgentKey,
      time,
    });
    if ('fault' in judgement) this.faults.push(judgement.fault);
    const topics = this.settings.subscriptions.topicsAt(settingsVersion);
    if (topics) this.rows.alerts.push(...alertsOf({ event, mode, time, judgement, before: this.read }, topics));
    for (const [key, fact] of judgement.changes) {
      if (key.startsWith(REQUEST_PREFIX)) tally.queued += isQueued(fact) - isQueued(this.read(key));
      this.changes.set(key, fact);
    }
    addToTally(tally, event, judgement.decision);
    if (judgement.rejudged && passes(judgement.rejudged.verdict)) tally.flagged--;
    if (event.type !== 'task') this.lastPlace = place;
    this.bytes += logged.body.length;

    const decision = stringifyJson(judgement.decision);
    if (event.type === 'plan') {
      const steps = judgement.decision.applied ? stringifyJson(new State(this.read).get('plan', ONLY)?.steps) : null;
      this.rows.planChanges.push({ place, seq, at: time, by: event.by, steps });
      this.unwrittenBytes += steps?.length ?? 0;
    }
    this.unwrittenBytes += decision.length;
    return { judgement, decision };
  }

  /** Judges an event that this draft appended, so that it is stored with its decision. */
  decide(logged: LoggedEvent): Judgement {
    const { judgement, decision } = this.derive(logged);
    logged.decision = decision;
    if (judgement.rejudged) this.appendDecision(judgement.rejudged);
    return judgement;
  }

  /** Puts a new decision on an event that is already stored. */
  appendDecision(decision: Decision): void {
    this.rows.laterDecisions.push({
      eventId: decision.id,
      seq: ++this.task.head,
      decidedAt: Date.now(),
      decision: stringifyJson(decision),
    });
  }

  /** Whether it has derived as much as one statement should write. */
  get isFull(): boolean {
    return this.unwrittenBytes >= FULL_BYTES;
  }

  /** Hands over the rows so far, to be written ahead of the rest in the same transaction. */
  takeRows(): TaskWrite {
    const { events, laterDecisions, planChanges, alerts } = this.rows;
    const rows = {
      events: events.splice(0),
      laterDecisions: laterDecisions.splice(0),
      planChanges: planChanges.splice(0),
      alerts: alerts.splice(0),
    };
    this.unwrittenBytes = 0;
    return { task: { ...this.task, version: this.task.version++ }, ...rows, facts: [], requests: [] };
  }

  toWrite(): TaskWrite {
    const write: TaskWrite = { task: this.task, ...this.rows, facts: [], requests: [] };
    for (const [key, fact] of this.changes) {
      if (key.startsWith(REQUEST_PREFIX)) write.requests.push(fact as RequestFact);
      // A guarded task's facts are binding. An observed task's follow from its events, so only those that a page shows are kept.
      else if (this.task.mode === 'guarded' || isAttempt(fact)) write.facts.push({ key, value: JSON.stringify(fact) });
    }
    return write;
  }

  /** The task to hold from now on. It takes over the facts of the one that the draft began from. */
  commit(): HeldTask {
    const { facts, whole, bytes, baseline } = this.held;
    const before = facts.size;
    for (const [key, fact] of this.changes) facts.set(key, fact);
    const grown = this.bytes + FACT_OVERHEAD_BYTES * (facts.size - before);
    return { task: this.task, facts, whole, lastPlace: this.lastPlace, baseline, bytes: bytes + grown };
  }
}
