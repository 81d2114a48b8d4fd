// The one mapping from spans to protocol events. docs/traces.md gives its rules.
import type { SentEvent } from '../../protocol/events.ts';
import type { Cast, Span } from '../../protocol/span.ts';
import { NO_TODOS, type TodoList } from '../plans/plan-tools.ts';
import { textIn } from '../traces/fields.ts';
import { act, keeperAmong } from './actions.ts';
import { converse, speakersAmong } from './conversation.ts';
import { cut, fitName } from './fit.ts';
import { type Earlier, lastToEnd } from './openings.ts';
import { nameKey } from './roles.ts';
import type { Run } from './run.ts';
import { runsOf } from './runs.ts';
import { Timeline } from './timeline.ts';
import { type SpanNode, treeOf } from './tree.ts';

/** What a session's next trace needs to know of those before it. It is plain JSON. */
export type Carried = { principal: string; planner?: string; todos?: TodoList; earlier?: Earlier };

export type TraceContext = { task: string; cast: Cast; carried?: Carried };

const USER = 'user';
const GOAL_LENGTH = 2000;

function serviceOf({ span }: SpanNode): string {
  const service = textIn(span.resource.attributes['service.name']);
  return service && !service.startsWith('unknown_service') ? service : 'agent';
}

/** Gives each run's agent a valid name, and returns the function that finds it from other spellings. */
function nameAgents(runs: Run[], reserved: string | undefined): (spelling: string) => string {
  // An agent must not come by the principal's trust through what it calls itself.
  const valid = (name: string): string => fitName(name === reserved ? `${name} (agent)` : name);
  const names = new Map<string, string>();
  for (const run of runs.toReversed()) names.set(nameKey(run.agent), valid(run.agent));
  for (const run of runs) run.agent = valid(run.agent);
  const exact = new Set(runs.map(({ agent }) => agent));
  return (spelling) => (exact.has(spelling) ? spelling : (names.get(nameKey(spelling)) ?? valid(spelling)));
}

/**
 * Maps all the spans known of one trace, in any order. `carried` comes from the session's previous trace; without it,
 * this is the first, and gives the `task` event.
 */
export function mapTrace(spans: readonly Span[], context: TraceContext): { events: SentEvent[]; carried: Carried } {
  const { task, cast, carried } = context;
  const principal = carried?.principal ?? fitName(cast.principal ?? USER);
  const known = carried?.planner ?? (cast.planner && fitName(cast.planner));
  const nodes = treeOf(spans);
  const [first] = nodes;
  if (!first) {
    const events: SentEvent[] = carried ? [] : [{ type: 'task', id: 'task', task, planner: known, principal }];
    return { events, carried: carried ?? { principal, planner: known } };
  }

  const runs = runsOf(nodes, (node) => known ?? carried?.earlier?.agent ?? serviceOf(node));
  const nameOf = nameAgents(runs, cast.principal === undefined ? principal : undefined);
  const whole = nodes.find(
    ({ span }) => span.attributes['langfuse.trace.input'] ?? span.attributes['langfuse.trace.output'],
  );
  const company = { principal, nameOf, earlier: carried?.earlier, whole };
  const outermost = speakersAmong(runs, company).filter(({ caller }) => !caller);
  // In a session the place stays open, for whoever keeps a list in a later trace.
  const isAlone = task === first.span.traceId;
  const planner = known ?? keeperAmong(runs) ?? (isAlone ? (outermost[0] ?? runs[0])?.agent : undefined);
  const timeline = new Timeline(task, first);
  const { goal, handed } = converse(runs, timeline, company);
  const todos = act(runs, timeline, { planner, todos: carried?.todos ?? NO_TODOS }, handed);

  const opening = { type: 'task' as const, goal: goal && cut(goal, GOAL_LENGTH), planner, principal };
  const earlier = isAlone ? undefined : lastToEnd(outermost, carried?.earlier);
  // A list that is only ever replaced whole need not be remembered.
  const kept = {
    principal,
    ...(planner && { planner }),
    ...(todos.created > 0 && { todos }),
    ...(earlier && { earlier }),
  };
  return { events: timeline.events(carried ? undefined : opening), carried: kept };
}
