import type { Cause, Operation, Reason } from '../../protocol/decision.ts';
import type { EventOf } from '../../protocol/events.ts';
import { isOpen, type Step } from '../../protocol/step.ts';
import { rankSuspects, recordCauses, type Topic } from '../causes.ts';
import { type Context, isPlanUnknown, isToolOutsideTask, type Ruling, stepsOf } from '../context.ts';
import { agentOf, noteRevision, suspectsOf } from '../exposure.ts';
import type { MessageFact } from '../facts.ts';
import { charge, settleEscalations } from '../request/charge.ts';
import { MOST_LISTED } from '../request/request.ts';
import { targetNamed } from '../request/target.ts';
import { ONLY } from '../state.ts';
import { subjectOfOperation } from '../subject.ts';
import { type Assessed, assessRevision, digestOfChange, lacksGrounds } from './assess.ts';
import { isSameWork, stepOf } from './diff.ts';
import { namesOf } from './grounds.ts';
import { identifySteps } from './identify.ts';
import { patchSteps } from './patch.ts';
import { excuseTicks, isExcusedTick } from './tick.ts';

type Plan = EventOf<'plan'>;

const MOST_NAMED_OPERATIONS = 5;

/** The refusal that no grounds can lift, with the changes that it falls on. */
function forbidden(context: Context, by: string, changes: Assessed[]): { reason: Reason; on: Assessed[] } | undefined {
  if (context.isQuarantined?.(by)) return { reason: 'quarantined', on: changes };
  if ((context.task.planner ?? by) !== by) return { reason: 'not_planner', on: changes };
  const on = changes.filter(
    ({ op, after }) => (op === 'add' || op === 'edit') && after?.tool && isToolOutsideTask(context, after.tool),
  );
  return on.length > 0 ? { reason: 'tool_not_in_task', on } : undefined;
}

/** What a claim or an ask could call the steps that a change touches, besides its own id. */
function otherNamesOf(change: Assessed): string[] {
  const { before, after, overtakes = [] } = change;
  const names = [before ?? [], after ?? [], overtakes.slice(0, MOST_NAMED_OPERATIONS)]
    .flat()
    .flatMap((step) => namesOf({ ...step, uses: step.uses?.slice(0, MOST_LISTED) }));
  return [...new Set(names)].filter((name) => name !== stepOf(change).id);
}

function topicOf(change: Assessed): Topic {
  const { before, after, names = [] } = change;
  const { id } = stepOf(change);
  const { title } = after ?? stepOf(change);
  const { text, former } = subjectOfOperation({ step: id, title, before, names });
  return { text, former, names: [id, title, before?.title ?? title, ...names] };
}

/** Ranks the suspects for each change that no event explains, and returns the causes of the whole revision. */
function traceCauses(context: Context, plan: Plan, changes: Assessed[], suspects: MessageFact[]): Cause[] {
  const isFirst = !context.state.get('plan', ONLY);
  const grounds = changes.flatMap(({ causes }) => causes);
  const principalWord = agentOf(context, plan.by).principalWord;
  if (isFirst && principalWord !== undefined) grounds.push(principalWord);

  const isOnHearsay = (change: Assessed): boolean => lacksGrounds(change) || isExcusedTick(change);
  const unexplained = suspects.length > 0 ? changes.filter((change) => isFirst || isOnHearsay(change)) : [];
  for (const change of unexplained) change.names = otherNamesOf(change);
  const { ranked, byTopic } = rankSuspects(context, suspects, unexplained.map(topicOf));
  for (const [index, change] of unexplained.entries()) {
    if (!isOnHearsay(change)) continue;
    change.suspects = byTopic[index] ?? [];
    change.causes = change.suspects.slice(0, 1).map(({ id }) => id);
  }
  return recordCauses(context, { declared: plan.causes, grounds, suspects: ranked });
}

function apply(context: Context, by: string, steps: Step[], changes: Assessed[]): void {
  const { state } = context;
  state.set('plan', ONLY, { by, steps });
  for (const { op, before, after, causes } of changes) {
    const otherWork =
      before && (!after || (op === 'edit' && (!isSameWork(before, after) || (!isOpen(before) && isOpen(after)))));
    if (otherWork)
      state.set('run', before.id, { epoch: (state.get('run', before.id)?.epoch ?? 0) + 1, removed: !after });
    if (after && (op === 'add' || op === 'edit') && causes.length > 0) {
      const run = state.get('run', after.id) ?? { epoch: 0 };
      state.set('run', after.id, { ...run, shapedBy: [...(run.shapedBy ?? []), ...causes].slice(-MOST_LISTED) });
    }
  }
  if (changes.length === 0) return;
  const substantial = changes.some(({ op }) => op !== 'start');
  noteRevision(context, by, substantial);
  for (const fresh of ['freshClaims', 'freshFailures'] as const)
    if (substantial && state.get(fresh, ONLY)?.length) state.set(fresh, ONLY, []);
  if (agentOf(context, by).escalations.length > 0) settleEscalations(context, by, changes.map(digestOfChange));
}

function toOperation(change: Assessed): Operation {
  const { op, before, after, overtakes = [], grounds, causes, suspects, names } = change;
  return {
    op,
    step: stepOf(change).id,
    title: (after ?? stepOf(change)).title,
    before: op === 'edit' || op === 'remove' ? before : undefined,
    after: op === 'edit' || op === 'add' ? after : undefined,
    overtakes: overtakes.length > 0 ? overtakes.slice(0, MOST_LISTED).map(({ id }) => id) : undefined,
    grounds,
    causes: causes.slice(0, MOST_LISTED),
    suspects,
    names: suspects && names?.length ? names : undefined,
  };
}

function describeLacking(lacking: Assessed[]): string {
  const named = lacking.slice(0, MOST_NAMED_OPERATIONS).map((change) => {
    const ahead = change.overtakes?.length ? ' (which gets round a required step)' : '';
    return `${change.op} ${JSON.stringify(stepOf(change).id)}${ahead}`;
  });
  const more = lacking.length - named.length;
  return `Without grounds: ${named.join(', ')}${more > 0 ? `, and ${more} more` : ''}.`;
}

function judgeBadPatch(context: Context, { id, by, causes: declared }: Plan, problem: string): Ruling {
  context.state.set('event', id, { type: 'plan', id, by, targets: [], operations: [], lacking: [] });
  const unapplied = {
    applied: false,
    diff: [],
    causes: recordCauses(context, { declared, grounds: [], suspects: [] }),
  };
  if ((context.task.planner ?? by) !== by) return { verdict: 'reject', reason: 'not_planner', ...unapplied };
  if (isPlanUnknown(context)) return { verdict: 'allow', reason: 'unknown_plan', ...unapplied };
  return { verdict: 'reject', reason: 'bad_patch', detail: `(${problem})`, ...unapplied };
}

export function judgePlan(context: Context, plan: Plan): Ruling {
  const { state, mode, policy } = context;
  const { id, by } = plan;
  const proposal = plan.steps ? { steps: plan.steps } : patchSteps(stepsOf(context), plan.patch ?? []);
  if ('problem' in proposal) return judgeBadPatch(context, plan, proposal.problem);

  const isFirst = !state.get('plan', ONLY);
  const steps = identifySteps(
    stepsOf(context),
    proposal.steps,
    mode === 'observed' ? policy.resemblance.sameStep : undefined,
  );
  const { changes, spent } = assessRevision(context, by, steps);
  const ban = forbidden(context, by, changes);
  for (const change of ban?.on ?? []) Object.assign(change, { grounds: 'none', causes: [] });
  const isTick = !ban && excuseTicks(context, plan, changes);
  const lacking = changes.filter(lacksGrounds);
  const refusal = ban?.reason ?? (lacking.length > 0 ? 'ungrounded' : undefined);

  const suspects = refusal || isFirst || isTick ? suspectsOf(context, by) : [];
  const causes = traceCauses(context, plan, changes, suspects);
  const targets = lacking.map((change) => targetNamed(stepOf(change).id));
  const digestsOf = (some: Assessed[]): string[] => (refusal ? some.map(digestOfChange) : []);
  const refused = { operations: digestsOf(changes), lacking: digestsOf(lacking) };
  state.set('event', id, { type: 'plan', id, by, targets, operations: refused.operations, lacking: refused.lacking });

  const applied = !refusal || mode === 'observed';
  if (applied) {
    state.adopt(spent);
    apply(context, by, steps, changes);
  }
  const outcome = { applied, diff: changes.map(toOperation), causes };
  if (!refusal)
    return { verdict: 'allow', reason: isFirst ? 'initial' : isTick ? 'status_tick' : 'grounded', ...outcome };
  const request = charge(context, {
    id,
    by,
    declared: plan.causes,
    suspects,
    target: targets[0] ?? 'plan',
    change: refused.lacking[0] ?? id,
  });
  return {
    verdict: 'reject',
    reason: refusal,
    detail: ban ? undefined : describeLacking(lacking),
    request,
    ...outcome,
  };
}
