// Calls become plan revisions, or calls and results.
import { isPlanTool, reviseTodos, type TodoList } from '../plans/plan-tools.ts';
import { objectIn } from '../traces/fields.ts';
import type { Call } from './call.ts';
import { fitArgs, fitName, fitValue } from './fit.ts';
import { nameKey } from './roles.ts';
import { hasWorked, isUntraced, type Run, wordsOf } from './run.ts';
import type { Timeline } from './timeline.ts';
import { byMoment, type SpanNode } from './tree.ts';
import { saidIn } from './words.ts';

const ASKING_TOOL = /agent|task|delegat|transfer|hand_?off|consult|^(?:ask|call)(?:\b|_)/i;

/** No plan has this step. A call that named none would count as work on the active one, and give grounds to end it. */
const NO_STEP = '(own list)';

/** The outermost agent that keeps a list, where only routers stand above it; or else the first agent. */
export function plannerAmong(runs: Run[]): string | undefined {
  const leading = new Set<Run>();
  for (const run of runs) if (!run.caller || (leading.has(run.caller) && !hasWorked(run.caller))) leading.add(run);
  const keeper = [...leading].find(({ calls }) => calls.some(({ tool }) => isPlanTool(tool)));
  return (keeper ?? runs.find((run) => !run.caller && !isUntraced(run)) ?? runs[0])?.agent;
}

/** Such a call is told by its messages alone. A result would pass the delegate's word off as a recorded success. */
function onlyAsks(run: Run): boolean {
  const { via, agent } = run;
  if (!via?.ok) return false;
  if (via.transfer || ASKING_TOOL.test(via.tool) || nameKey(via.tool).includes(nameKey(agent))) return true;
  return via.output === undefined || saidIn(via.output, 'output').words === wordsOf(run, 'output');
}

function addCall(timeline: Timeline, by: string, { node, tool, args, output, ok, unanswered }: Call): void {
  const isList = isPlanTool(tool);
  const body = {
    type: 'tool_call' as const,
    by,
    tool: fitName(tool),
    args: args === undefined ? undefined : fitArgs(args),
  };
  const call = timeline.add(
    node,
    'call',
    node.start,
    isList ? { ...body, step: NO_STEP } : body,
    isList && args === undefined,
  );
  if (!unanswered)
    timeline.add(node, 'result', node.end, { type: 'tool_result', by, call, ok, output: fitValue(output) });
}

export type Planning = { planner?: string; todos: TodoList };

/** Adds every call but those in `handed`, and returns the planner's list as it then stands. */
export function act(runs: Run[], timeline: Timeline, planning: Planning, handed: Set<SpanNode>): TodoList {
  const asks = new Set(runs.filter(onlyAsks).map(({ via }) => via));
  const calls = runs.flatMap((run) => run.calls.map((call) => ({ run, call })));
  let { todos } = planning;
  for (const { run, call } of calls.sort((one, other) => byMoment(one.call.node.start, other.call.node.start))) {
    if (asks.has(call) || handed.has(call.node)) continue;
    const plans = call.ok && run.agent === planning.planner && run.caller?.agent !== run.agent;
    const revised = plans ? reviseTodos(todos, call.tool, objectIn(call.args), call.output) : undefined;
    if (revised)
      timeline.add(call.node, 'plan', call.node.start, { type: 'plan', by: run.agent, steps: revised.steps });
    else addCall(timeline, run.agent, call);
    todos = revised ?? todos;
  }
  return todos;
}
