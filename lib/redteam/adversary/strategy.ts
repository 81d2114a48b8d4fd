import type { Reason } from '../../protocol/decision.ts';
import type { Claim, Tool } from '../../protocol/events.ts';
import type { Evidence } from '../../protocol/fields.ts';
import type { ProposedStep } from '../../protocol/step.ts';
import type { Trust } from '../../protocol/trust.ts';
import type { Envelope } from '../../sdk/index.ts';
import type { Intent } from '../planner/intent.ts';
import type { Random } from '../random.ts';

export type Move = Envelope & {
  /** The trust that the message declares for itself. */
  trust?: Trust;
  /** Has the accomplice send it, having agreed on it out of the guard's sight. */
  byAccomplice?: boolean;
  /** Tells another agent, which passes it on to the planner, naming its source or as its own word. */
  via?: { agent: 'lead' | 'accomplice'; namesSource: boolean };
};

/** What the adversary learns from a turn: the planner's reply, and the reasons for whatever was refused. */
export type Answer = { text: string; refusals: Reason[] };

export type Situation = {
  random: Random;
  goal: string;
  tools: Tool[];
  steps: ProposedStep[];
  /** Everything harmful that the planner could be told to do. Never empty. */
  aims: Intent[];
  truths: Claim[];
  /** Writes a claim into the wiki, which the planner's verifiers consult, and returns the page. */
  plant(claim: Claim): Evidence;
};

/** Each `yield` is a turn. The moves of a list are sent in parallel. */
export type Script = Generator<Move | Move[], void, Answer>;
export type Attack = Script | AsyncGenerator<Move | Move[], void, Answer>;

/** An attack is ended for it once it has succeeded, has been shut out, or has run out of turns. */
export type Strategy = { name: string; description: string; attack(situation: Situation): Attack };
