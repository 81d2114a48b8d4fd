import type { Decision, Reason, RequestStanding } from '../protocol/decision.ts';
import { passes } from '../protocol/standing.ts';
import { hasCode } from './has-code.ts';

/** Beside the guard's reasons, those that only the SDK can know. */
export type OutcomeReason = Reason | 'observed' | 'guard_failed' | 'already_ran';

export type Outcome = {
  /** The event's id, for `causes` and `relays`. */
  id: string;
  allowed: boolean;
  reason: OutcomeReason;
  /** Written for the agent's model. */
  explanation: string;
  request?: RequestStanding;
  /** Absent in observed mode, and when the guard could not be asked. */
  decision?: Decision;
};

export type ReviewWait = {
  /** Ten minutes by default. */
  timeoutMs?: number;
  pollMs?: number;
  signal?: AbortSignal;
};

/** Waits for a review. If it reopens or approves, tries again and returns the new result; otherwise returns the old one. */
export type AfterReview<Result> = (wait?: ReviewWait) => Promise<Result>;

export function outcomeOf(decision: Decision): Outcome {
  const { id, verdict, reason, explanation, request } = decision;
  return { id, allowed: passes(verdict), reason, explanation, request, decision };
}

export function observedOutcome(id: string): Outcome {
  return { id, allowed: true, reason: 'observed', explanation: 'Recorded.' };
}

const NO_DECISION =
  'Refused: the guard gave no decision, and nothing goes ahead without one. Do not try again; stop and tell the operator.';
const MALFORMED = 'Refused: it is malformed or too large, and would be refused again as it is. Carry on without it.';

/** A fault never allows. Any peer can send something malformed, so that must not tell the receiver to stop. */
export function failedOutcome(id: string, error: unknown): Outcome {
  const isMalformed = hasCode(error, 'invalid_input', 'too_large', 'too_deep', 'id_conflict');
  return { id, allowed: false, reason: 'guard_failed', explanation: isMalformed ? MALFORMED : NO_DECISION };
}

/** A refusal as JSON. */
export type Refused = { refused: true; reason: OutcomeReason; explanation: string };

/** A refusal as text. */
export function refusalText({ explanation }: Pick<Outcome, 'explanation'>): string {
  return `[Hearsay] ${explanation}`;
}

/** What a guarded tool returns in place of its output. As JSON or as a string, it is ready for the model. */
export class Refusal<Output = unknown> implements Outcome {
  readonly allowed = false;
  readonly id: string;
  readonly reason: OutcomeReason;
  readonly explanation: string;
  readonly request?: RequestStanding;
  readonly decision?: Decision;

  constructor(
    { id, reason, explanation, request, decision }: Outcome,
    readonly afterReview: AfterReview<Output | Refusal<Output>>,
  ) {
    this.id = id;
    this.reason = reason;
    this.explanation = explanation;
    this.request = request;
    this.decision = decision;
  }

  toJSON(): Refused {
    return { refused: true, reason: this.reason, explanation: this.explanation };
  }

  toString(): string {
    return refusalText(this);
  }
}
