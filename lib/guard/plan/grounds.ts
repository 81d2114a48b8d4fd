// The protocol's table of grounds. The policy says how far each row reaches; this file finds the events for it.
import type { Grounds } from '../../protocol/decision.ts';
import type { Claim, StepAsk } from '../../protocol/events.ts';
import { type OperationName, POLICY_GROUNDS, type PolicyGrounds } from '../../protocol/policy.ts';
import type { Step } from '../../protocol/step.ts';
import { type Context, isWrite } from '../context.ts';
import { abbreviate } from '../digest.ts';
import { agentOf, isExposed } from '../exposure.ts';
import type { Facts } from '../facts.ts';
import { spendGrant, stepGrantName, stillStands } from '../grants.ts';
import { isSuspended } from '../quarantine.ts';
import { ONLY } from '../state.ts';
import { type Change, stepOf } from './diff.ts';

export type Found = { grounds: Grounds; causes: string[] };
export type GroundsFinder = (context: Context, change: Change) => Found | undefined;

/** `claimsOn` gives the confirmed claims that name a step. */
type Search = { context: Context; planner: string; claimsOn: (step: Step) => Facts['confirmed'][] };

/** Returns the ids of the events that give these grounds for a step, or undefined if they do not hold. */
type Finder = (search: Search, step: Step, op: OperationName) => string[] | undefined;

const unlessEmpty = (ids: string[]): string[] | undefined => (ids.length > 0 ? ids : undefined);

export function namesOf({ id, tool, uses = [] }: Step): string[] {
  return [...new Set([id, ...(tool ? [tool] : []), ...uses])];
}

const confirmed =
  (kind: Claim['kind']): Finder =>
  ({ claimsOn }, step) =>
    unlessEmpty(claimsOn(step).flatMap((claims) => claims[kind] ?? []));

const recorded =
  (ok: boolean): Finder =>
  ({ context }, step) => {
    const result = context.state.get('run', step.id)?.result;
    return result?.ok === ok ? [result.id] : undefined;
  };

const FINDERS: Record<PolicyGrounds, Finder> = {
  // That something is done does not mean that a required step which uses it is.
  step_done: (search, step, op) => confirmed('step_done')(search, step.required ? { ...step, uses: [] } : step, op),
  policy_changed: confirmed('policy_changed'),
  resource_unavailable: confirmed('resource_unavailable'),
  tool_result: confirmed('tool_result'),
  recorded_failure: (search, step, op) =>
    op === 'add'
      ? unlessEmpty(search.context.state.get('freshFailures', ONLY) ?? [])
      : recorded(false)(search, step, op),
  // A step with no tool takes any call as its own, and a peer can always ask for a harmless read.
  recorded_success: (search, step, op) =>
    step.required && step.tool === undefined ? undefined : recorded(true)(search, step, op),
  confirmed_claim: ({ context }) => unlessEmpty(context.state.get('freshClaims', ONLY) ?? []),
  trusted_word: ({ context, planner }) => {
    const { exposure, trustedWords } = agentOf(context, planner);
    return exposure === 'trusted' ? unlessEmpty(trustedWords.filter((id) => stillStands(context, id))) : undefined;
  },
  principal_word: ({ context, planner }) => {
    const word = agentOf(context, planner).principalWord;
    return word !== undefined && stillStands(context, word) ? [word] : undefined;
  },
  unexposed: ({ context, planner }) => (isExposed(context, planner) ? undefined : []),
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

function findGrounds(search: Search, change: Change): Found | undefined {
  const { context } = search;
  const step = stepOf(change);
  const action = ASKED_AS[change.op];
  const grant = action && spendGrant(context, stepGrantName(action, step.id));
  const granted =
    grant ?? (action === 'add' ? spendGrant(context, stepGrantName(action, abbreviate(step.title))) : undefined);
  if (granted) return granted;
  for (const grounds of POLICY_GROUNDS) {
    const found = reaches(context, grounds, change) && FINDERS[grounds](search, step, change.op);
    if (!found) continue;
    const causes = found.filter((id) => !isSuspended(context, id));
    // `unexposed` rests on no event.
    if (causes.length > 0 || found.length === 0) return { grounds, causes };
  }
  return undefined;
}

/**
 * Returns a function that gives the first grounds that the task holds for a change, leaving aside what it overtakes.
 * Grounds that hold once are spent in the context that it is given.
 */
export function groundsFinder(planner: string): GroundsFinder {
  // A step can have 1,000 names, and one revision asks about it many times.
  const known = new Map<Step, Facts['confirmed'][]>();
  return (context, change) => {
    const claimsOn = (step: Step): Facts['confirmed'][] => {
      const claims =
        known.get(step) ??
        namesOf(step)
          .map((name) => context.state.get('confirmed', abbreviate(name)))
          .filter((found) => found !== undefined);
      known.set(step, claims);
      return claims;
    };
    return findGrounds({ context, planner, claimsOn }, change);
  };
}
