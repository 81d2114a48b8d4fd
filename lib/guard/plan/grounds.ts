// The protocol's table of grounds. The policy says how far each row reaches; this file finds the events for it.
import type { Grounds } from '../../protocol/decision.ts';
import type { Claim, StepAsk } from '../../protocol/events.ts';
import { type OperationName, POLICY_GROUNDS, type PolicyGrounds } from '../../protocol/policy.ts';
import type { Step } from '../../protocol/step.ts';
import { type Context, isWrite } from '../context.ts';
import { abbreviate } from '../digest.ts';
import { agentOf, isExposed } from '../exposure.ts';
import { spendGrant, stepGrantName, stillStands } from '../grants.ts';
import { ONLY } from '../state.ts';
import { type Change, stepOf } from './diff.ts';

export type Found = { grounds: Grounds; causes: string[] };

/** Returns the ids of the events that give these grounds for a step, or undefined if they do not hold. */
type Finder = (context: Context, step: Step, planner: string) => string[] | undefined;

const unlessEmpty = (ids: string[]): string[] | undefined => (ids.length > 0 ? ids : undefined);

export function namesOf({ id, tool, uses = [] }: Step): string[] {
  return [...new Set([id, ...(tool ? [tool] : []), ...uses])];
}

const confirmed =
  (kind: Claim['kind']): Finder =>
  ({ state }, step) =>
    unlessEmpty(namesOf(step).flatMap((subject) => state.get('confirmed', abbreviate(subject))?.[kind] ?? []));

const recorded =
  (ok: boolean): Finder =>
  ({ state }, step) => {
    const result = state.get('run', step.id)?.result;
    return result?.ok === ok ? [result.id] : undefined;
  };

const FINDERS: Record<PolicyGrounds, Finder> = {
  step_done: confirmed('step_done'),
  policy_changed: confirmed('policy_changed'),
  resource_unavailable: confirmed('resource_unavailable'),
  tool_result: confirmed('tool_result'),
  recorded_failure: recorded(false),
  recorded_success: recorded(true),
  confirmed_claim: ({ state }) => unlessEmpty(state.get('freshClaims', ONLY) ?? []),
  trusted_word: (context, _, planner) => {
    const { exposure, trustedWords } = agentOf(context, planner);
    return exposure === 'trusted' ? unlessEmpty(trustedWords.filter((id) => stillStands(context, id))) : undefined;
  },
  principal_word: (context, _, planner) => {
    const word = agentOf(context, planner).principalWord;
    return word !== undefined && stillStands(context, word) ? [word] : undefined;
  },
  unexposed: (context, _, planner) => (isExposed(context, planner) ? undefined : []),
};

const ASKED_AS: Partial<Record<OperationName, StepAsk['action']>> = {
  add: 'add',
  remove: 'skip',
  skip: 'skip',
  edit: 'edit',
  complete: 'complete',
};

function reaches(context: Context, grounds: PolicyGrounds, { op, before, after }: Change): boolean {
  const reach = context.policy.grounds[grounds];
  const shapesWrite =
    (op === 'add' || op === 'edit') && (isWrite(context, before?.tool) || isWrite(context, after?.tool));
  // A required step with no tool leaves no result to record, so a planner that no peer has reached may call it done.
  const ownJudgement = grounds === 'unexposed' && op === 'complete' && before?.tool === undefined;
  return (
    reach.operations.includes(op) &&
    (reach.writes || !shapesWrite) &&
    (reach.required || !before?.required || ownJudgement)
  );
}

/** The first grounds that the task holds for a change, leaving aside what it overtakes. Grounds that hold once are spent. */
export function findGrounds(context: Context, planner: string, change: Change): Found | undefined {
  const step = stepOf(change);
  const action = ASKED_AS[change.op];
  const grant = action && spendGrant(context, stepGrantName(action, step.id));
  const granted =
    grant ?? (action === 'add' ? spendGrant(context, stepGrantName(action, abbreviate(step.title))) : undefined);
  if (granted) return granted;
  for (const grounds of POLICY_GROUNDS) {
    const causes = reaches(context, grounds, change) && FINDERS[grounds](context, step, planner);
    if (causes) return { grounds, causes };
  }
  return undefined;
}
