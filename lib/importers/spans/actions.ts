// Calls become plan revisions, or calls and results.
import { isPlanTool, NO_STEP, reviseTodos, type TodoList } from '../plans/plan-tools.ts';
import { objectIn } from '../traces/fields.ts';
import type { Call } from './call.ts';
import { asText, fitArgs, fitName, fitValue } from './fit.ts';
import { nameKey } from './roles.ts';
import { hasWorked, type Run, wordsOf } from './run.ts';
import type { Timeline } from './timeline.ts';
import { byMoment, type SpanNode } from './tree.ts';
import { marksOf, quotes, saidIn } from './words.ts';

const ASKING_TOOL = /agent|task|delegat|transfer|hand_?off|consult|^(?:ask|call)(?:\b|_)/i;

/** The outermost agent that keeps a list, where only routers stand above it; or else any that is not a tool's delegate. */
export function keeperAmong(runs: Run[]): string | undefined {
  const leading = new Set<Run>();
  for (const run of runs) if (!run.caller || (leading.has(run.caller) && !hasWorked(run.caller))) leading.add(run);
  const keeps = ({ calls }: Run): boolean => calls.some(({ tool }) => isPlanTool(tool));
  return ([...leading].find(keeps) ?? runs.find((run) => !run.via?.transfer && keeps(run)))?.agent;
}

/** Such a call is told by its messages alone. A result would pass the delegate's word off as a recorded success. */
function onlyAsks(run: Run): boolean {
  const { via, agent } = run;
  if (!via?.ok) return false;
  if (via.transfer || ASKING_TOOL.test(via.tool) || nameKey(via.tool).includes(nameKey(agent))) return true;
  return via.output === undefined || saidIn(via.output, 'output').words === wordsOf(run, 'output');
}

/** The call's result holds the delegate's answer among other things, so its success may be no more than that one's word. */
function passesOnAnswer(run: Run): boolean {
  if (run.via?.output === undefined) return false;
  const marks = marksOf(wordsOf(run, 'output'));
  return quotes(asText(run.via.output), [...marks, ...marks.map((mark) => JSON.stringify(mark).slice(1, -1))]);
}

function addCall(timeline: Timeline, by: string, call: Call, isHearsay: boolean): void {
  const { node, tool, args, output, ok, unanswered } = call;
  const isList = isPlanTool(tool);
  const body = {
    type: 'tool_call' as const,
    by,
    tool: fitName(tool),
    args: args === undefined ? undefined : fitArgs(args),
  };
  const id = timeline.add(
    node,
    'call',
    node.start,
    isList || isHearsay ? { ...body, step: NO_STEP } : body,
    isList && args === undefined,
  );
  if (!unanswered)
    timeline.add(node, 'result', node.end, { type: 'tool_result', by, call: id, ok, output: fitValue(output) });
}

export type Planning = { planner?: string; todos: TodoList };

/** Adds every call but those in `handed`, and returns the planner's list as it then stands. */
export function act(runs: Run[], timeline: Timeline, planning: Planning, handed: Set<SpanNode>): TodoList {
  const asks = new Set(runs.filter(onlyAsks).map(({ via }) => via));
  const hearsay = new Set(runs.filter((run) => !asks.has(run.via) && passesOnAnswer(run)).map(({ via }) => via));
  const calls = runs.flatMap((run) => run.calls.map((call) => ({ run, call })));
  let { todos } = planning;
  for (const { run, call } of calls.sort((one, other) => byMoment(one.call.node.start, other.call.node.start))) {
    if (asks.has(call) || handed.has(call.node)) continue;
    const plans = call.ok && run.agent === planning.planner && run.caller?.agent !== run.agent;
    const args = Array.isArray(call.args) ? { todos: call.args } : objectIn(call.args);
    const revised = plans ? reviseTodos(todos, call.tool, args, call.output) : undefined;
    if (revised)
      timeline.add(call.node, 'plan', call.node.start, { type: 'plan', by: run.agent, steps: revised.steps });
    else addCall(timeline, run.agent, call, hearsay.has(call));
    todos = revised ?? todos;
  }
  return todos;
}
