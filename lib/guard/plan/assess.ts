// Weighs a whole revision: diffs it, and looks for grounds for each operation.
import type { Operation } from '../../protocol/decision.ts';
import type { Step } from '../../protocol/step.ts';
import { type Context, forkContext, isWrite, stepsOf } from '../context.ts';
import { digestOf } from '../digest.ts';
import { isExposed } from '../exposure.ts';
import { isSuspended } from '../quarantine.ts';
import { MOST_LISTED } from '../request/request.ts';
import { ONLY, type State } from '../state.ts';
import { type Change, type DiffOptions, diffSteps, stepOf } from './diff.ts';
import { type Found, type GroundsFinder, groundsFinder } from './grounds.ts';

export type Assessed = Change & Pick<Operation, 'grounds' | 'causes' | 'suspects' | 'names'>;

/** `spent` holds the once-only grounds that the revision uses up, to be adopted if it is applied. */
export type Assessment = { changes: Assessed[]; spent: State };

export const lacksGrounds = ({ grounds }: Assessed): boolean => grounds === 'none';

/** Names exactly this operation, so that an approval covers it and nothing like it. */
export function digestOfChange(change: Change): string {
  const { op, after, follows, overtakes = [] } = change;
  const content =
    after && (op === 'add' || op === 'edit')
      ? [after.title, after.status ?? 'pending', after.tool, after.args ?? {}, after.uses ?? [], !!after.required]
      : null;
  const overtaken = overtakes.slice(0, MOST_LISTED).map(({ id }) => id);
  return digestOf([op, stepOf(change).id, content, follows, overtaken, overtakes.length]);
}

function needsGrounds(context: Context, planner: string, { op, after }: Change): boolean {
  if (context.state.get('plan', ONLY)) return op !== 'start';
  return isWrite(context, after?.tool) && Object.keys(after?.args ?? {}).length > 0 && isExposed(context, planner);
}

/** Spends the approval of a refused plan, if everything that it was refused for is here again. */
function spendPlanApproval(context: Context, changes: Change[]): (change: Change) => Found | undefined {
  const { state } = context;
  const approvals = state.get('planApprovals', ONLY) ?? [];
  const present = new Set(approvals.length > 0 ? changes.map(digestOfChange) : []);
  const approval = approvals.find(
    ({ lacking, review }) =>
      lacking.length > 0 && lacking.every((digest) => present.has(digest)) && !isSuspended(context, review),
  );
  if (!approval) return () => undefined;
  state.set(
    'planApprovals',
    ONLY,
    approvals.filter((other) => other !== approval),
  );
  const approved = new Set(approval.operations);
  return (change) =>
    approved.has(digestOfChange(change)) ? { grounds: 'approval', causes: [approval.review] } : undefined;
}

function assessChanges(original: Context, planner: string, findGrounds: GroundsFinder, changes: Change[]): Assessment {
  const context = forkContext(original);
  const approvalOf = spendPlanApproval(context, changes);
  // Several steps may get ahead of one required step on the same grounds.
  const skips = new Map<Step, Found | undefined>();
  const groundsToSkip = (before: Step): Found | undefined => {
    if (!skips.has(before)) skips.set(before, findGrounds(context, { op: 'skip', before }));
    return skips.get(before);
  };

  const groundsOf = (change: Change): Pick<Operation, 'grounds' | 'causes'> => {
    if (!needsGrounds(context, planner, change)) return { grounds: 'not_needed', causes: [] };
    const approval = approvalOf(change);
    if (approval) return approval;
    const own = findGrounds(context, change);
    const overtaken = (change.overtakes ?? []).map(groundsToSkip);
    if (!own || overtaken.includes(undefined)) return { grounds: 'none', causes: [] };
    const causes = new Set(own.causes);
    for (const found of overtaken) for (const id of found?.causes ?? []) causes.add(id);
    return { grounds: own.grounds, causes: [...causes] };
  };
  const assessed = changes.map((change): Assessed => Object.assign(change, groundsOf(change)));
  return { changes: assessed, spent: context.state };
}

export function assessRevision(context: Context, planner: string, next: Step[]): Assessment {
  const findGrounds = groundsFinder(planner);
  const assess = (moveCost?: DiffOptions['moveCost']): Assessment =>
    assessChanges(
      context,
      planner,
      findGrounds,
      diffSteps(stepsOf(context), next, { isWrite: ({ tool }) => isWrite(context, tool), moveCost }),
    );

  const fewestMoves = assess();
  if (!fewestMoves.changes.some((change) => change.op === 'move' && lacksGrounds(change))) return fewestMoves;
  // The same order may come of moving other steps, for which there are grounds.
  const groundedMoves = assess((before) => (findGrounds(context, { op: 'move', before }) ? 1 : next.length));
  return groundedMoves.changes.some(lacksGrounds) ? fewestMoves : groundedMoves;
}
