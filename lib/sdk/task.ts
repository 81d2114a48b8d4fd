import type { JsonWebKey } from 'node:crypto';
import type { Tool } from '../protocol/events.ts';
import type { JsonObject } from '../protocol/fields.ts';
import type { Step } from '../protocol/step.ts';
import { awaitReview } from './await-review.ts';
import type { Review } from './backend.ts';
import { type CallInput, callTool, type RunOptions } from './call.ts';
import { type Channel, now } from './channel.ts';
import { type Delegation, delegate } from './delegate.ts';
import type { Message } from './options.ts';
import type { Outcome, Refusal, ReviewWait } from './outcome.ts';
import { type PlanInput, type Proposal, proposePlan } from './propose-plan.ts';
import { type MessageInput, type Received, receive, toMessage } from './receive.ts';
import { signMessage } from './sign.ts';

export type GuardedTool<Args, Output> = (
  args: Args,
  call?: Omit<CallInput, 'tool' | 'args'>,
) => Promise<Output | Refusal<Output>>;

/** An open task. A refusal, and a guard that cannot be reached, come back as results: only your own tools throw. */
export class Task {
  readonly id: string;
  readonly planner: string;
  /** The default `to` and `by`. */
  readonly agent: string;
  readonly tools: readonly Tool[];
  /** False in observed mode. */
  readonly guarded: boolean;
  readonly #channel: Channel;

  constructor(channel: Channel) {
    this.#channel = channel;
    this.id = channel.id;
    this.planner = channel.options.planner;
    this.agent = channel.agent;
    this.tools = channel.reader.tools;
    this.guarded = channel.guarded;
  }

  /** Passes a message through the guard and its verifiers. Give the model `forModel`, and nothing else of the message. */
  receive(message: MessageInput): Promise<Received> {
    return receive(this.#channel, message);
  }

  /** Turns down a delivered message on the receiver's own judgement, which fails its attempt. */
  refuse({ id: message }: Outcome, reason: string, by: string = this.agent): Promise<Outcome> {
    return this.#channel.send({
      type: 'refusal',
      id: this.#channel.idFor('refusal', message, reason),
      task: this.id,
      message,
      by,
      reason,
    });
  }

  proposePlan(plan: PlanInput): Promise<Proposal> {
    return proposePlan(this.#channel, plan);
  }

  /** The plan as the guard holds it. It throws if the guard cannot be reached. */
  plan(): Promise<Step[]> {
    return this.#channel.reader.plan();
  }

  /** Runs `run` only if the guard allows the call, and records its result. */
  call<Output>(
    call: CallInput,
    run: () => Output | Promise<Output>,
    options?: RunOptions<Output>,
  ): Promise<Output | Refusal<Output>> {
    return callTool(this.#channel, call, run, options);
  }

  wrapTool<Args extends object, Output>(
    tool: string,
    run: (args: Args) => Output | Promise<Output>,
    { by, ...options }: RunOptions<Output> & { by?: string } = {},
  ): GuardedTool<Args, Output> {
    return (args, call) => this.call({ by, ...call, tool, args: args as JsonObject }, () => run(args), options);
  }

  /** Hands work to another agent and takes its reply, both through the guard. */
  delegate(delegation: Delegation, run: (instruction: string) => unknown): Promise<Received | Refusal<Received>> {
    return delegate(this.#channel, delegation, run);
  }

  /** The review of a refusal's request, or undefined if none comes in time. To carry on as well, use its `afterReview`. */
  awaitReview(refused: Outcome, wait?: ReviewWait): Promise<Review | undefined> {
    return awaitReview(this.#channel, refused, wait);
  }

  /** The message, complete and signed, for its receiver to pass to `receive` unchanged. */
  sign(message: MessageInput, privateKey: JsonWebKey): Message {
    // An observed task is ordered by time, and nobody can add one to a signed message.
    const timed = this.guarded ? message : { at: now(), ...message };
    return signMessage(toMessage(this.#channel, timed), privateKey);
  }
}
