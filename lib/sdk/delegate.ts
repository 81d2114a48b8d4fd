import { type CallInput, type Permit, recordingFailure, recordResult, whenPermitted } from './call.ts';
import type { Channel } from './channel.ts';
import { asText, readEnvelope } from './envelope.ts';
import { Refusal } from './outcome.ts';
import { type Received, receive } from './receive.ts';

/** `tool` is the task's tool by which `by` hands work to the agent `to`; `text` is the instruction. */
export type Delegation = CallInput & { to: string; text: string };

/** Goes on with `next`, once, when the message gets through: now, or after a review. */
function onceAllowed(first: Received, next: (received: Received) => Promise<Received>): Promise<Received> {
  let started: Promise<Received> | undefined;
  const follow = async (received: Received): Promise<Received> => {
    if (!received.allowed) return { ...received, afterReview: (wait) => received.afterReview(wait).then(follow) };
    started ??= next(received);
    return started;
  };
  return follow(first);
}

/**
 * An agent used as a tool: the call, the instruction and the reply all pass the guard. `run` gets what the other agent's
 * model should read, and returns its reply, as text or an envelope.
 */
export function delegate(
  channel: Channel,
  { to, text, ...call }: Delegation,
  run: (instruction: string) => unknown,
): Promise<Received | Refusal<Received>> {
  const takeReply = async ({ call: { id, by } }: Permit, output: unknown): Promise<Received> => {
    const reply = await receive(channel, { ...readEnvelope(output), from: to, to: by, key: `${id}:reply` });
    return channel.guarded ? reply : { ...reply, forModel: asText(output) };
  };
  const carryOut = async (permit: Permit, instruction: Received): Promise<Received> => {
    const output = await recordingFailure(channel, permit, () => run(instruction.forModel));
    // Either result would be grounds to end the step, so a reply whose text did not get through records none.
    return onceAllowed(await takeReply(permit, output), async (reply) => {
      if (reply.reason !== 'approved') await recordResult(channel, permit, true, output);
      return reply;
    });
  };
  return whenPermitted(channel, call, {
    async run(permit) {
      const { id, by } = permit.call;
      const instruction = await receive(channel, { from: by, to, text, key: `${id}:instruction` });
      return onceAllowed(instruction, (allowed) => carryOut(permit, allowed));
    },
    recall: takeReply,
  });
}

/** What the delegating model should read. */
export function textForModel(result: Received | Refusal<Received>): string {
  return result instanceof Refusal ? String(result) : result.forModel;
}
