import type { Closure, Decision, Reason } from '../protocol/decision.ts';
import { actorOf, type EventOf, type HearsayEvent } from '../protocol/events.ts';
import { judgeCall } from './call/call.ts';
import { judgeResult } from './call/result.ts';
import type { Circumstances, Context, Ruling } from './context.ts';
import { startOf } from './digest.ts';
import { needsErased } from './erasure/unjudgeable.ts';
import { explain } from './explain.ts';
import { judgeMessage } from './message/message.ts';
import { judgeSettlement } from './message/settlement.ts';
import { judgePlan } from './plan/plan.ts';
import { closuresOf } from './request/closures.ts';
import { judgeReview, type ReviewRuling } from './request/review.ts';
import { type Fact, type FactKey, type FactReader, ONLY, State } from './state.ts';
import { COMPARED_LENGTH } from './text/terms.ts';

export type Judgement = {
  decision: Decision;
  /** The new decision on the withheld message that a reopening named. */
  rejudged?: Decision;
  /** The facts to write over those that were read. */
  changes: Map<FactKey, Fact>;
  /** What a rule threw, for the operator's log. */
  fault?: unknown;
};

function judgeTask({ state, mode }: Context, { goal, planner, agents, tools, principal }: EventOf<'task'>): Ruling {
  if (state.get('task', ONLY)) return { verdict: 'reject', reason: 'task_exists' };
  state.set('task', ONLY, {
    goal: goal && startOf(goal, COMPARED_LENGTH),
    planner,
    agents,
    tools: tools ?? (mode === 'guarded' ? [] : undefined),
    principal,
  });
  return { verdict: 'allow', reason: 'task_opened' };
}

function applyRules(context: Context, event: HearsayEvent): ReviewRuling {
  switch (event.type) {
    case 'task':
      return judgeTask(context, event);
    case 'message':
      return judgeMessage(context, event);
    case 'verification':
    case 'refusal':
      return judgeSettlement(context, event);
    case 'plan':
      return judgePlan(context, event);
    case 'tool_call':
      return judgeCall(context, event);
    case 'tool_result':
      return judgeResult(context, event);
    case 'review':
      return judgeReview(context, event);
  }
}

function decide(id: string, ruling: ReviewRuling, { policy }: Circumstances, closes?: Closure[]): Decision {
  const { verdict, reason, trust, origins, request, match, applied, diff, causes, step } = ruling;
  const explanation = explain(ruling);
  return {
    id,
    verdict,
    reason,
    explanation,
    policy: policy.version,
    trust,
    origins,
    request,
    closes,
    match,
    applied,
    diff,
    causes,
    step,
  };
}

/** It changes nothing, but that the event's id is taken. */
function refuseUnjudged(
  read: FactReader,
  event: HearsayEvent,
  reason: Reason,
  circumstances: Circumstances,
): Judgement {
  const { id, type } = event;
  const state = new State(read);
  state.set('event', id, { type: 'unjudged', id, by: actorOf(event) });
  const ruling: Ruling = {
    verdict: 'reject',
    reason,
    ...(type === 'plan' && { applied: false, diff: [], causes: [] }),
  };
  return { decision: decide(id, ruling, circumstances), changes: state.changes };
}

/**
 * The rules: decides one event from a task's facts. Pure, so a caller may run it again or throw its result away.
 * The caller sees to it that the event's id is new to the task.
 */
export function judge(read: FactReader, event: HearsayEvent, circumstances: Circumstances): Judgement {
  const { id, type } = event;
  const state = new State(read);
  try {
    const task = state.get('task', ONLY);
    if (!task && circumstances.mode === 'guarded' && type !== 'task')
      throw new Error('The guarded task has no task event.');
    if (type !== 'message' && type !== 'plan' && type !== 'tool_call')
      state.set('event', id, { type, id, by: actorOf(event) });
    const { mode, policy, registrationOf, isQuarantined, viaAgentKey, time } = circumstances;
    // Spelt out, because spreading would take longer than judging a plain message does.
    const context = {
      mode,
      policy,
      registrationOf,
      isQuarantined,
      viaAgentKey,
      time,
      taskId: event.task,
      task: task ?? {},
      state,
    };
    const ruling = applyRules(context, event);
    const losses = mode === 'guarded' && task?.erased;
    if (losses && needsErased({ ...context, state: new State(read) }, event, ruling, losses))
      return refuseUnjudged(read, event, 'erased', circumstances);
    const { rejudged } = ruling;
    return {
      decision: decide(id, ruling, circumstances, closuresOf(context, read)),
      rejudged: rejudged && decide(rejudged.id, rejudged.ruling, circumstances),
      changes: state.changes,
    };
  } catch (fault) {
    return { ...refuseUnjudged(read, event, 'rule_failed', circumstances), fault };
  }
}
