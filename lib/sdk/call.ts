import { randomUUID } from 'node:crypto';
import type { EventOf } from '../protocol/events.ts';
import { automaticWait, retryAfterReview } from './await-review.ts';
import type { Channel } from './channel.ts';
import { hasCode } from './has-code.ts';
import type { Keyed } from './options.ts';
import { type Outcome, outcomeOf, Refusal } from './outcome.ts';
import { recordable } from './recordable.ts';

type Call = EventOf<'tool_call'>;

/** `by` is the handle's `agent` by default. */
export type CallInput = Pick<Call, 'tool' | 'args' | 'step' | 'causes'> & Keyed & { by?: string };

export type RunOptions<Output> = {
  /** For a tool that reports failure by its output. A throw is always a failure. */
  isFailure?: (output: Output) => boolean;
};

/** `earlier` is the result of a write that had run before a resume. */
export type Permit = Outcome & { call: Call; earlier?: EventOf<'tool_result'> };

const ALREADY_RAN =
  'Refused: this write was already started once, and is not run twice. Check whether it took effect, and carry on from there.';

const resultId = ({ id }: Call): string => `${id}-result`;

/** A stable id was taken by an earlier run. What happened then stands, and a write that was allowed does not run again. */
async function resume(
  { connection: { backend }, id: task }: Channel,
  call: Call,
): Promise<Outcome & Pick<Permit, 'earlier'>> {
  const decision = (await backend.readEvent(task, call.id))?.decision;
  if (!decision) throw new Error(`The guard has the call ${call.id}, but no decision on it.`);
  const outcome = outcomeOf(decision);
  if (!outcome.allowed) return outcome;
  const result = (await backend.readEvent(task, resultId(call)))?.event;
  const isWhole = result?.type === 'tool_result' && result.ok && result.meta === undefined;
  return {
    id: call.id,
    allowed: false,
    reason: 'already_ran',
    explanation: ALREADY_RAN,
    earlier: isWhole ? result : undefined,
  };
}

/** Asks the guard whether a call may run. */
async function permitCall(channel: Channel, { key, ...input }: CallInput): Promise<Permit> {
  const content = { ...input, by: input.by ?? channel.agent };
  const isRead = channel.options.tools?.some(({ name, effect }) => name === input.tool && effect === 'read');
  // The mark tells this run's own retry, which is a duplicate, from another run's call, which is a conflict.
  const meta = channel.guarded && !isRead ? { run: randomUUID() } : undefined;
  const call: Call = {
    ...content,
    type: 'tool_call',
    task: channel.id,
    id: channel.idFor('tool_call', key, content),
    meta,
  };
  const outcome = await channel.failingClosed(call.id, () =>
    channel.submit(call).catch((error) => {
      if (hasCode(error, 'id_conflict')) return resume(channel, call);
      throw error;
    }),
  );
  return { ...outcome, call };
}

/** The tool has run by now, so a result that cannot be recorded is reported, and is not the caller's failure. */
export async function recordResult(channel: Channel, { call }: Permit, ok: boolean, output?: unknown): Promise<void> {
  const { value, omitted } = recordable(output);
  const result: EventOf<'tool_result'> = {
    type: 'tool_result',
    id: resultId(call),
    task: channel.id,
    by: call.by,
    call: call.id,
    ok,
    output: value,
    meta: omitted && { outputOmitted: omitted },
  };
  channel.latestResults.set(call.tool, { ...result, args: call.args });
  await channel.submit(result).catch((error) => {
    // A read that ran again after a resume may have found something else. Its first result stays.
    if (!hasCode(error, 'id_conflict')) channel.connection.onError(error);
  });
}

/** Runs `run`, and records a throw as the call's failure before passing it on. */
export async function recordingFailure<Output>(
  channel: Channel,
  permit: Permit,
  run: () => Output | Promise<Output>,
): Promise<Output> {
  try {
    return await run();
  } catch (error) {
    await recordResult(channel, permit, false, error instanceof Error ? String(error) : error);
    throw error;
  }
}

/** `run` is for an allowed call, and `recall` takes the recorded output of a write that had run before a resume. */
type Ways<Output> = { run(permit: Permit): Promise<Output>; recall(permit: Permit, output: unknown): Promise<Output> };

/** Asks the guard, and then goes one of the `ways` or returns a refusal. */
export async function whenPermitted<Output>(
  channel: Channel,
  input: CallInput,
  ways: Ways<Output>,
  mayWait = true,
): Promise<Output | Refusal<Output>> {
  const permit = await permitCall(channel, input);
  if (permit.allowed) return ways.run(permit);
  if (permit.earlier) {
    channel.latestResults.set(input.tool, { ...permit.earlier, args: input.args });
    return ways.recall(permit, permit.earlier.output);
  }
  const refusal: Refusal<Output> = new Refusal<Output>(
    permit,
    retryAfterReview<Output | Refusal<Output>>(channel, permit, {
      unchanged: () => refusal,
      retry: (review) => whenPermitted(channel, { ...input, key: review.id }, ways, false),
    }),
  );
  const wait = mayWait && automaticWait(channel, permit);
  return wait ? refusal.afterReview(wait) : refusal;
}

export function callTool<Output>(
  channel: Channel,
  input: CallInput,
  run: () => Output | Promise<Output>,
  { isFailure }: RunOptions<Output> = {},
): Promise<Output | Refusal<Output>> {
  return whenPermitted(channel, input, {
    async run(permit) {
      const output = await recordingFailure(channel, permit, run);
      await recordResult(channel, permit, !isFailure?.(output), output);
      return output;
    },
    recall: async (_, output) => output as Output,
  });
}
