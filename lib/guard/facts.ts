// What the rules remember about a task. Each fact is small, immutable JSON under a key of its own, so that a decision
// reads and writes a handful of them however long the task is. A guarded task's facts are stored: their shape is a
// stored format.
import type { RequestState, Verdict } from '../protocol/decision.ts';
import type { Ask, Claim, EventOf, EventType, Outcome } from '../protocol/events.ts';
import type { JsonObject } from '../protocol/fields.ts';
import type { Step } from '../protocol/step.ts';
import type { Trust } from '../protocol/trust.ts';

/** What is left out is unknown, which only an observed task allows. */
export type TaskFact = Pick<EventOf<'task'>, 'goal' | 'planner' | 'agents' | 'tools' | 'principal'> & {
  erased?: Losses;
};

/** What erasures have left the rules unable to judge: any change to the plan, and calls of these tools. */
export type Losses = { plan: boolean; tools: string[] };

export type PlanFact = { by: string; steps: Step[] };

/** Whom a request belongs to. `receiver` is set when only the receiver vouches for who sent the message. */
export type Sender = { peer: string; receiver?: string };

export type MessageFact = {
  type: 'message';
  id: string;
  sender: Sender;
  to: string;
  trust: Trust;
  origins: string[];
  /** The URI prefixes that its origins controlled when it arrived. */
  controls: string[];
  forged: boolean;
  /** Refused for a quarantine, so it counts against nobody. */
  quarantined?: true;
  inScope: boolean;
  relays: string[];
  /** A long subject is abbreviated, and an ask's `args` are a fact of their own: one decision can read 1,000 messages. */
  claim?: Claim;
  ask?: Ask;
  /** Whether it claims the result of a tool that its sender had no access to. */
  lacksToolAccess: boolean;
  target?: string;
  verdict?: Verdict;
  delivered?: boolean;
  /** Whether a reopening let it in. */
  reopened?: boolean;
  attempt?: 'pending' | 'failed' | 'confirmed';
  settlement?: { id: string; outcome: Outcome | 'refused' };
};

/** A plan or a call, with what a reviewer's approval of it would cover. */
type Effect = { id: string; by: string; targets: string[] };
export type PlanEventFact = Effect & { type: 'plan'; operations: string[]; lacking: string[] };
export type CallFact = Effect & {
  type: 'tool_call';
  /** Absent for a read that passed, which no approval could add to. */
  digest?: string;
  happened: boolean;
  answered?: boolean;
  step?: { id: string; epoch: number };
};

export type OtherEventFact = {
  type: Exclude<EventType, 'message' | 'plan' | 'tool_call'> | 'unjudged';
  id: string;
  by?: string;
};
export type EventFact = (MessageFact | PlanEventFact | CallFact | OtherEventFact) & { erased?: true };

export type AgentFact = {
  /** The lowest trust of the messages that exposed it; absent while it is unexposed. */
  exposure?: Trust;
  /** How many peer messages it has been delivered, and how many of them before its last applied revision. */
  received: number;
  receivedBeforeRevision: number;
  principalWord?: string;
  trustedWords: string[];
  /** The calls that it has been asked for and has not made. */
  asks?: { tool: string; message: string }[];
  /** Its refused plans and calls that were escalated as its own requests. */
  escalations: { request: string; change: string }[];
};

export type SenderFact = {
  failures: number;
  unconfirmed: number;
  recentFailures: { message: string; target: string }[];
  /** Set once its `*` request exists, which is from its first closing. */
  request?: string;
  unconfirmedCap?: number;
  /** Its confirmed messages that led to an escalation, each with the request that went to the reviewer. */
  overreaches?: { message: string; request: string }[];
};

export type RequestFact = Sender & {
  id: string;
  target: string;
  state: RequestState;
  since: number;
  /** While a guarded task's request has pending attempts: when the first will have waited too long for a verifier. */
  overdueAt?: number;
  failed: number;
  pending: number;
  cap: number;
  withheld: number;
  /** Event ids, for the request's page. */
  attempts: string[];
  otherMessages: string[];
  changes: string[];
  reviews: string[];
};

/** The calls of one step. `epoch` moves on when the step becomes other work, so that an old call's result cannot count. */
export type RunFact = {
  epoch: number;
  removed?: boolean;
  /** The causes of adding and editing the step. */
  shapedBy?: string[];
  unfailedCall?: string;
  result?: { id: string; ok: boolean };
};

/** Grounds for exactly one thing, once. */
export type Grant = { grounds: 'approval' | 'principal_ask'; causes: string[] };
export type PlanApproval = { operations: string[]; lacking: string[]; review: string };

export type Facts = {
  task: TaskFact;
  plan: PlanFact;
  event: EventFact;
  /** By message id: the start of its text. */
  text: string;
  /** By message id: the arguments of the call that it asks for. */
  args: JsonObject;
  agent: AgentFact;
  /** By position and agent: the id of a peer message that the agent was delivered. */
  inbox: string;
  sender: SenderFact;
  request: RequestFact;
  /** By abbreviated subject: the latest confirmed message of each kind. */
  confirmed: Partial<Record<Claim['kind'], string>>;
  /** The messages whose claims were confirmed since the last revision. */
  freshClaims: string[];
  /** The latest failure of a step's call since the last revision, if any: grounds to add a way round it. */
  freshFailures: string[];
  run: RunFact;
  grants: Grant[];
  planApprovals: PlanApproval[];
  /** By tool: the calls made within its `allow`. */
  allowance: number;
};
