import type { EventOf } from '../../protocol/events.ts';
import { type Context, plannerOf, type Ruling } from '../context.ts';
import { ONLY } from '../state.ts';

export function judgeResult(context: Context, { id, by, ok, call: callId }: EventOf<'tool_result'>): Ruling {
  const { state } = context;
  const call = state.get('event', callId);
  if (call?.type !== 'tool_call' || !call.happened || call.answered || call.by !== by)
    return { verdict: 'reject', reason: 'bad_result' };
  state.set('event', callId, { ...call, answered: true });
  if ((context.viaAgentKey && by !== plannerOf(context)) || context.isQuarantined?.(by))
    return { verdict: 'allow', reason: 'reported', step: call.step?.id };

  const run = call.step && state.get('run', call.step.id);
  if (call.step && run?.epoch === call.step.epoch) {
    const unfailedCall = !ok && run.unfailedCall === callId ? undefined : run.unfailedCall;
    state.set('run', call.step.id, { ...run, unfailedCall, result: { id, ok } });
    if (!ok) state.set('freshFailures', ONLY, [id]);
  }
  return { verdict: 'allow', reason: 'recorded', step: call.step?.id };
}
