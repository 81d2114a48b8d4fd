import type { Claim, EventOf, Mode, Outcome, Tool } from '../protocol/events.ts';
import type { Step } from '../protocol/step.ts';

export type Message = EventOf<'message'>;

/** `args` are those of its call. */
export type RecordedResult = EventOf<'tool_result'> & Pick<EventOf<'tool_call'>, 'args'>;

/** What a verifier or an extractor can ask of the task. */
export type TaskReader = {
  id: string;
  tools: readonly Tool[];
  plan(): Promise<Step[]>;
  /** The latest recorded result of a tool among the calls that this handle made. Never a peer's word. */
  latestResult(tool: string): RecordedResult | undefined;
};

/** `claim` and `message` are the peer's, and hostile. `signal` aborts when the time allowed is up. */
export type Check = { claim: Claim; message: Message; task: TaskReader; signal: AbortSignal };

/** `source` is the URI that was consulted; the guard refuses one that the peer controls. */
export type Finding = { outcome: Outcome; source: string; observed?: unknown };

/** Returns undefined for a claim that it cannot check, which goes to the next verifier. A throw counts as inconclusive. */
export type Verifier = (check: Check) => Finding | undefined | Promise<Finding | undefined>;

/** Reads a claim out of prose. Its reading only picks what to verify; it grants nothing. */
export type Extractor = (input: Omit<Check, 'claim'>) => Promise<Claim | undefined>;

export type TaskOptions = {
  /** Give the same id to go on with a task after a restart. Random by default. */
  id?: string;
  goal: string;
  planner: string;
  /** The default `to` and `by` of this handle's events, as an `agent` key needs. The planner by default. */
  agent?: string;
  /** Everyone who may send or act. The planner need not be listed again. */
  agents: string[];
  tools?: Tool[];
  /** `observed` records and flags, and stops nothing. The default is `guarded`. */
  mode?: Mode;
  /** Tried in order, until one has a finding from an independent source. */
  verifiers?: Verifier[];
  extractor?: Extractor;
  /** For each verifier, and for the extractor. Ten seconds by default. */
  verifyTimeoutMs?: number;
  /** Passes on, marked as unverified, a claim that no verifier could check. By default its text is held back. */
  deliverPending?: boolean;
  /**
   * How long a refusal that has gone to the review queue waits there before it returns. By default it does not wait.
   * Once a message has waited in vain, no other of its request does, so a peer cannot stall the receiver by repeating.
   */
  waitForReviewMs?: number;
  /**
   * For a workflow that resumes by running again from its start: an event without a `key` is named by its content and by
   * how often that has come before, so the second run repeats the first run's ids and no write runs twice.
   */
  replayable?: boolean;
};

export type Keyed = {
  /** Names this event across retries and resumes, such as the framework's id for a tool call. */
  key?: string;
};
