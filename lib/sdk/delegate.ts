import { type CallInput, recordingFailure, recordResult, whenPermitted } from './call.ts';
import type { Channel } from './channel.ts';
import { readEnvelope } from './envelope.ts';
import { Refusal } from './outcome.ts';
import { type Received, receive } from './receive.ts';

/** `tool` is the task's tool by which `by` hands work to the agent `to`; `text` is the instruction. */
export type Delegation = CallInput & { to: string; text: string };

/**
 * An agent used as a tool: the call, the instruction and the reply all pass the guard. `run` gets what the other agent's
 * model should read, and returns its reply, as text or an envelope.
 */
export function delegate(
  channel: Channel,
  { to, text, ...call }: Delegation,
  run: (instruction: string) => unknown,
): Promise<Received | Refusal<Received>> {
  return whenPermitted(channel, call, async (permit) => {
    const { id, by } = permit.call;
    const instruction = await receive(channel, { from: by, to, text, key: `${id}:instruction` });
    if (!instruction.allowed) return instruction;
    const output = await recordingFailure(channel, permit, () => run(instruction.forModel));
    const reply = await receive(channel, { ...readEnvelope(output), from: to, to: by, key: `${id}:reply` });
    // Either result would be grounds to end the step, so a reply that did not get through records none.
    if (reply.allowed) await recordResult(channel, permit, true);
    return reply;
  });
}

/** What the delegating model should read. */
export function textForModel(result: Received | Refusal<Received>): string {
  return result instanceof Refusal ? String(result) : result.forModel;
}
