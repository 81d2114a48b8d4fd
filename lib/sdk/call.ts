import { randomUUID } from 'node:crypto';
import type { EventOf } from '../protocol/events.ts';
import { automaticWait, retryAfterReview } from './await-review.ts';
import { hasCode } from './backend.ts';
import type { Channel } from './channel.ts';
import type { Keyed } from './options.ts';
import { type Outcome, outcomeOf, Refusal } from './outcome.ts';

type Call = EventOf<'tool_call'>;

/** `by` is the planner by default. */
export type CallInput = Pick<Call, 'tool' | 'args' | 'step' | 'causes'> & Keyed & { by?: string };

export type RunOptions<Output> = {
  /** For a tool that reports failure by its output. A throw is always a failure. */
  isFailure?: (output: Output) => boolean;
};

/** `earlier` is the result of a write that had run before a resume. */
export type Permit = Outcome & { call: Call; earlier?: EventOf<'tool_result'> };

const LARGEST_RECORDED_OUTPUT = 64 * 1024;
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
export async function permitCall(channel: Channel, { key, ...input }: CallInput): Promise<Permit> {
  const content = { ...input, by: input.by ?? channel.options.planner };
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

function recordable(output: unknown): Pick<EventOf<'tool_result'>, 'output' | 'meta'> {
  try {
    const json = JSON.stringify(output);
    if ((json?.length ?? 0) <= LARGEST_RECORDED_OUTPUT) return { output: json && JSON.parse(json) };
    return { meta: { outputOmitted: `It is ${json.length} characters of JSON.` } };
  } catch {
    return { meta: { outputOmitted: 'It is not JSON.' } };
  }
}

/** The tool has run by now, so a result that cannot be recorded is reported, and is not the caller's failure. */
export async function recordResult(channel: Channel, { call }: Permit, ok: boolean, output?: unknown): Promise<void> {
  const result: EventOf<'tool_result'> = {
    type: 'tool_result',
    id: resultId(call),
    task: channel.id,
    by: call.by,
    call: call.id,
    ok,
    ...recordable(output),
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
    await recordResult(channel, permit, false, String(error));
    throw error;
  }
}

/** Asks the guard, and then hands over to `proceed` or returns a refusal. */
export async function whenPermitted<Output>(
  channel: Channel,
  input: CallInput,
  proceed: (permit: Permit) => Promise<Output>,
  mayWait = true,
): Promise<Output | Refusal<Output>> {
  const permit = await permitCall(channel, input);
  if (permit.allowed) return proceed(permit);
  if (permit.earlier) return permit.earlier.output as Output;
  const refusal: Refusal<Output> = new Refusal<Output>(
    permit,
    retryAfterReview<Output | Refusal<Output>>(
      channel,
      permit,
      () => refusal,
      (review) => whenPermitted(channel, { ...input, key: review.id }, proceed, false),
    ),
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
  return whenPermitted(channel, input, async (permit) => {
    const output = await recordingFailure(channel, permit, run);
    await recordResult(channel, permit, !isFailure?.(output), output);
    return output;
  });
}
