import type { Reason, Verdict } from '../../protocol/decision.ts';
import type { EventOf } from '../../protocol/events.ts';
import { isOpen, type Step } from '../../protocol/step.ts';
import { rankSuspects, recordCauses } from '../causes.ts';
import {
  type Context,
  holdsTool,
  isInScope,
  isPlanUnknown,
  isToolOutsideTask,
  type Ruling,
  stepsOf,
  toolOf,
} from '../context.ts';
import { agentOf, isExposed, suspectsOf } from '../exposure.ts';
import type { CallFact } from '../facts.ts';
import { callDigest, spendGrant } from '../grants.ts';
import { charge, settleEscalations } from '../request/charge.ts';
import { targetNamed } from '../request/target.ts';
import { subjectOfCall } from '../subject.ts';
import { fitsAllowance, leavesArgsOpen, stepOfCall } from './fit.ts';
import { takePrompts } from './prompts.ts';

type Call = EventOf<'tool_call'>;
type Row = { verdict: Verdict; reason: Reason; detail?: string; grounds?: string[] };

const allow = (reason: Reason, grounds?: string[]): Row => ({ verdict: 'allow', reason, grounds });
const reject = (reason: Reason, detail?: string): Row => ({ verdict: 'reject', reason, detail });

function requiredStepBefore(context: Context, own: Step | undefined): Step | undefined {
  const steps = stepsOf(context);
  return (own ? steps.slice(0, steps.indexOf(own)) : steps).find((step) => step.required && isOpen(step));
}

/** The protocol's tool call table: the first match wins. A row that allows spends what it rests on. */
function firstRow(context: Context, call: Call, step: Step | undefined, digestOf: () => string): Row {
  const { state } = context;
  if (context.isQuarantined?.(call.by)) return reject('quarantined');
  if (isToolOutsideTask(context, call.tool)) return reject('tool_not_in_task');
  if (!isInScope(context, call.by) || !holdsTool(context, call.by, call.tool)) return reject('no_tool_access');
  const effect = toolOf(context, call.tool)?.effect;
  if (effect !== 'write') return allow(effect ? 'low_risk' : 'unknown_effect');
  const grant = spendGrant(context, digestOf());
  if (grant) return allow('approved', grant.causes);
  const withinAllow = fitsAllowance(context, call);
  // A finished step lends no place in the order to a call that needs no step to pass.
  const required = requiredStepBefore(context, withinAllow && step && !isOpen(step) ? undefined : step);
  if (required) return reject('required_step_pending', `The step is ${JSON.stringify(required.id)}.`);
  if (withinAllow) {
    state.set('allowance', call.tool, (state.get('allowance', call.tool) ?? 0) + 1);
    return allow('approved');
  }
  if (isPlanUnknown(context)) return allow('unknown_plan');
  if (step?.tool !== call.tool || !isOpen(step) || state.get('run', step.id)?.unfailedCall)
    return reject('not_in_plan');
  if (leavesArgsOpen(step, call) && isExposed(context, call.by)) {
    return reject(
      'ungrounded',
      'The call has arguments that its step does not fix, and its agent has heard from a peer.',
    );
  }
  return allow('in_plan');
}

function noteRun({ state }: Context, call: Call, step: Step): CallFact['step'] {
  const run = state.get('run', step.id) ?? { epoch: 0 };
  state.set('run', step.id, { ...run, unfailedCall: call.id });
  return { id: step.id, epoch: run.epoch };
}

export function judgeCall(context: Context, call: Call): Ruling {
  const { id, by, tool, causes: declared } = call;
  const step = stepOfCall(context, call);
  let digest: string | undefined;
  // Most calls are reads that pass, and nothing needs to name those.
  const digestOf = (): string => (digest ??= callDigest(call));
  const { verdict, reason, detail, grounds = [] } = firstRow(context, call, step, digestOf);
  const refused = verdict === 'reject';
  const happened = !refused || context.mode === 'observed';
  const target = targetNamed(tool);

  const suspects = refused ? suspectsOf(context, by) : [];
  const ranked =
    suspects.length > 0 ? rankSuspects(context, suspects, [{ ...subjectOfCall(call), names: [tool] }]).ranked : [];
  const prompts = takePrompts(context, call, step, happened);
  const causes = recordCauses(context, { declared, grounds, suspects: ranked, prompts });
  const run = happened && step ? noteRun(context, call, step) : undefined;
  if (!refused && agentOf(context, by).escalations.length > 0) settleEscalations(context, by, [digestOf()]);
  const request = refused ? charge(context, { id, by, declared, suspects, target, change: digestOf() }) : undefined;
  context.state.set('event', id, { type: 'tool_call', id, by, targets: [target], digest, happened, step: run });
  return { verdict, reason, detail, step: step?.id, causes, request };
}
