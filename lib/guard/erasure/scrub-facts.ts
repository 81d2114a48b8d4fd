// A task's facts without the erased words. Counts, states and exposure stay; grounds that were named by those words go.
import { isDeepStrictEqual } from 'node:util';
import { ERASED } from '../../protocol/erased.ts';
import type { Step } from '../../protocol/step.ts';
import type { EventFact, Facts, Losses, MessageFact, Sender, TaskFact } from '../facts.ts';
import { erasedTarget } from '../request/request.ts';
import { type Fact, type FactKey, factKey, ONLY, State } from '../state.ts';
import type { RemainingWords } from './remaining-words.ts';
import { toolSkeleton } from './skeleton.ts';

type Scope = {
  taskId: string;
  words: RemainingWords;
  state: State;
  /** Digests of changes that held erased words. They are unsalted, so they would confirm a guess. */
  lostDigests: Set<string>;
};

/** Returns the fact as it stays, or nothing. */
type Scrubber<Kind extends keyof Facts> = (fact: Facts[Kind], name: string, scope: Scope) => Facts[Kind] | undefined;

const asItIs = <Value>(fact: Value): Value => fact;
const unlessErased = <Value>(fact: Value, message: string, { words }: Scope): Value | undefined =>
  words.isErased(message) ? undefined : fact;

function scrubTarget(target: string, sender: Sender, { words, taskId }: Scope): string {
  return words.hasTarget(target) ? target : erasedTarget(taskId, sender, target);
}

/** No event can have an empty name or subject, so nothing matches those that are left empty. */
function scrubMessage(message: MessageFact, scope: Scope): MessageFact {
  const { sender, claim, ask, target } = message;
  const named = (name: string): string => (scope.words.hasName(name) ? name : '');
  return {
    ...message,
    claim: claim && { ...claim, subject: named(claim.subject) },
    ask: ask && ('tool' in ask ? { tool: named(ask.tool) } : { ...ask, step: named(ask.step) }),
    target: target === undefined ? undefined : scrubTarget(target, sender, scope),
  };
}

function scrubEvent(fact: EventFact, scope: Scope): EventFact {
  const { words, lostDigests } = scope;
  const isLeft = (digest: string): boolean => !lostDigests.has(digest);
  if (fact.type === 'message') return scrubMessage(fact, scope);
  if (fact.type !== 'plan' && fact.type !== 'tool_call') return fact;
  const targets = fact.targets.filter((target) => words.hasTarget(target));
  if (fact.type === 'plan')
    return fact.operations.every(isLeft) ? { ...fact, targets } : { ...fact, targets, operations: [], lacking: [] };
  const { digest, step } = fact;
  return {
    ...fact,
    targets,
    digest: digest && isLeft(digest) ? digest : undefined,
    step: step && { ...step, id: words.stepId(step.id) },
  };
}

function lossesOf({ erased, tools = [] }: TaskFact, { words, state }: Scope): Losses {
  const steps = state.get('plan', ONLY)?.steps ?? [];
  const changed = steps.filter((step) => !isDeepStrictEqual(step, words.step(step)));
  const fitOf = ({ id, tool, args }: Step): unknown[] => [id, tool, args];
  const unfit = changed.filter((step) => !isDeepStrictEqual(fitOf(step), fitOf(words.step(step))));
  const lost = tools.filter(
    ({ name, effect, allow }) =>
      effect === 'write' && (!words.says(allow?.args) || unfit.some(({ tool = name }) => tool === name)),
  );
  return {
    plan: !!erased?.plan || changed.length > 0,
    tools: [...new Set([...(erased?.tools ?? []), ...lost.map(({ name }) => name)])],
  };
}

function scrubTask(task: TaskFact, _: string, scope: Scope): TaskFact {
  const { words } = scope;
  const tools = task.tools?.map((tool) => {
    const { name, effect, allow, description } = tool;
    if (!words.says(allow?.args)) return toolSkeleton(tool);
    return words.says(description) ? tool : { name, effect, allow };
  });
  const goal = words.says(task.goal) ? task.goal : undefined;
  return { ...task, goal, tools, erased: lossesOf(task, scope) };
}

const SCRUBBERS: { [Kind in keyof Facts]: Scrubber<Kind> } = {
  task: scrubTask,
  plan: (plan, _, { words }) => ({ ...plan, steps: plan.steps.map((step) => words.step(step)) }),
  event: (fact, id, scope) => ({ ...scrubEvent(fact, scope), ...(scope.words.isErased(id) && { erased: true }) }),
  text: unlessErased,
  args: unlessErased,
  agent: (agent, _, { words, lostDigests }) => ({
    ...agent,
    asks: agent.asks?.filter(({ tool }) => words.hasName(tool)),
    escalations: agent.escalations.map((one) => (lostDigests.has(one.change) ? { ...one, change: ERASED } : one)),
  }),
  sender: (tally, _, scope) => ({
    ...tally,
    recentFailures: tally.recentFailures.map(({ message, target }) => ({
      message,
      target: scrubTarget(target, (scope.state.message(message) as MessageFact).sender, scope),
    })),
  }),
  request: (request, _, scope) => ({ ...request, target: scrubTarget(request.target, request, scope) }),
  confirmed: (claims, subject, { words }) => (words.hasName(subject) ? claims : undefined),
  // A grant is named by a call's digest, or by an action and a step.
  grants: (grants, name, { words }) =>
    words.hasCall(name) || words.hasName(name.slice(name.indexOf(':') + 1)) ? grants : undefined,
  planApprovals: (approvals, _, { lostDigests }) =>
    approvals.filter(({ operations }) => !operations.some((digest) => lostDigests.has(digest))),
  inbox: asItIs,
  freshClaims: asItIs,
  freshFailures: asItIs,
  run: asItIs,
  allowance: asItIs,
};

function digestsLost(fact: EventFact, words: RemainingWords, quoting: Set<string>): string[] {
  if (fact.type === 'plan') return words.isErased(fact.id) || quoting.has(fact.id) ? fact.operations : [];
  return fact.type === 'tool_call' && fact.digest && !words.hasCall(fact.digest) ? [fact.digest] : [];
}

/** `facts` is all of the task's. `quoting` is the events whose decisions held erased words. */
export function* scrubFacts(
  taskId: string,
  facts: ReadonlyMap<FactKey, Fact | undefined>,
  words: RemainingWords,
  quoting: Set<string>,
): Generator<[FactKey, Fact]> {
  const events = [...facts].filter(([key]) => key.startsWith(factKey('event', '')));
  const lostDigests = new Set(events.flatMap(([, fact]) => digestsLost(fact as EventFact, words, quoting)));
  const scope = { taskId, words, lostDigests, state: new State((key) => facts.get(key)) };
  for (const [key, fact] of facts) {
    const kind = key.slice(0, key.indexOf(':')) as keyof Facts;
    const name = key.slice(kind.length + 1);
    const left = (SCRUBBERS[kind] as Scrubber<keyof Facts>)(fact as Fact, name, scope);
    if (left !== undefined) yield [kind === 'run' ? factKey(kind, words.stepId(name)) : key, left];
  }
}
