// Works out whose work each span is, and which run started which.
import { type Call, callOf } from './call.ts';
import { contentOf } from './content.ts';
import { recastGraphs } from './langgraph.ts';
import { impliedAgentOf, nameKey, ownerOf, statedAgentOf } from './roles.ts';
import { hasWorked, isUntraced, newRun, type Run, wordsOf } from './run.ts';
import { byMoment, type SpanNode } from './tree.ts';
import { untracedCallsOf } from './untraced-calls.ts';
import { saidIn } from './words.ts';

/** The run that a span is part of, and the call of that run that it is inside. */
type Place = { run?: Run; call?: Call };

const GROUP_NAME = /workflow|crew\b|team\b|swarm|graph\b/i;
const MOST_OPEN_CALLS = 32;

const isSame = (one: string, other: string): boolean => nameKey(one) === nameKey(other);
const isSilent = ({ span }: SpanNode): boolean =>
  (contentOf(span, 'input', false) ?? contentOf(span, 'output', false)) === undefined;

/** Some instrumentations give the role of an agent to the span around a whole team. */
function demoteGroups(nodes: SpanNode[], named: Map<SpanNode, string>): void {
  const holds = { agents: new Set<SpanNode | undefined>(), work: new Set<SpanNode | undefined>() };
  for (const node of nodes.toReversed()) {
    const onlyAgents = node.role === 'agent' && holds.agents.has(node) && !holds.work.has(node) && !named.has(node);
    if (onlyAgents && !statedAgentOf(node.span) && (GROUP_NAME.test(node.span.name) || !impliedAgentOf(node.span)))
      node.role = 'other';
    const isOther = node.role === 'other';
    if (isOther ? holds.agents.has(node) : node.role === 'agent') holds.agents.add(node.parent);
    if (isOther ? holds.work.has(node) : node.role !== 'agent') holds.work.add(node.parent);
  }
}

class Runs {
  readonly all: Run[] = [];
  private readonly untraced = new Map<string, Run>();

  constructor(private readonly nameless: (node: SpanNode) => string) {}

  private add(run: Run): Run {
    this.all.push(run);
    return run;
  }

  enterAgent(node: SpanNode, { run, call }: Place, graphName?: string): Place {
    const stated = graphName ?? statedAgentOf(node.span);
    const name = stated ?? impliedAgentOf(node.span);
    const isDelegate = run?.via?.node === run?.node && run?.frames.length === 0;
    // A client and a server, or two instrumentations, each trace the same run.
    if (run && !isUntraced(run) && !call && (isDelegate || name === undefined || isSame(name, run.agent))) {
      if (stated && stated !== run.via?.tool && stated !== 'LangGraph') run.agent = stated;
      if (isDelegate) run.node = node;
      run.frames.push(node);
      return { run };
    }
    // A class's name, or a framework's default, would make a delegate and its caller one agent.
    const own = call && (!name || (run && isSame(name, run.agent))) ? call.tool : name;
    const entered = this.add(
      newRun(call?.transfer && !stated ? call.transfer.to : (own ?? this.nameless(node)), node, run, call),
    );
    entered.frames.push(node);
    return { run: entered };
  }

  /** Work outside any agent's span belongs to the agent that it names, or else to one that stands for the program. */
  private ownerOf(node: SpanNode): Run {
    const agent = ownerOf(node.span) ?? this.nameless(node);
    const run = this.untraced.get(agent) ?? this.add(newRun(agent, node));
    this.untraced.set(agent, run);
    if (byMoment(node.start, run.start) < 0) Object.assign(run, { node, start: node.start });
    if (byMoment(node.end, run.end) > 0) run.end = node.end;
    return run;
  }

  enterWork(node: SpanNode, place: Place): Place {
    const run = place.run ?? this.ownerOf(node);
    if (node.role === 'handoff') run.handoffs.push(node);
    // A model that a tool consults is not the agent thinking.
    if (node.role === 'model' && !place.call) run.models.push(node);
    if (node.role !== 'tool') return { run, call: place.call };
    const call = callOf(node);
    const outer = place.call ?? (run.frames.length === 0 ? run.via : undefined);
    if (call.tool === outer?.tool && !call.transfer) return place;
    run.calls.push(call);
    if (call.transfer?.kind !== 'delegation') return { run, call };
    return { run: this.add(newRun(call.transfer.to, node, run, call)) };
  }
}

const contains = (outer: Pick<Run, 'start' | 'end'>, inner: Run): boolean =>
  outer.start.time <= inner.start.time && inner.end.time <= outer.end.time;

function startedBy(run: Run, call: Call): boolean {
  if (call.transfer || !contains(call.node, run)) return false;
  if (nameKey(call.tool).includes(nameKey(run.agent))) return true;
  const answer = wordsOf(run, 'output');
  return answer !== undefined && answer === saidIn(call.output, 'output').words;
}

/** Some instrumentations put a delegate beside its caller. Its time, with its name or its answer, ties it to the call. */
function adoptDelegates(runs: Run[]): void {
  const calls = runs.flatMap((run) => run.calls.map((call) => ({ run, call })));
  calls.sort((one, other) => byMoment(other.call.node.start, one.call.node.start));
  const taken = new Set(runs.map(({ via }) => via));
  let open: typeof calls = [];
  for (const run of runs) {
    for (let next = calls.at(-1); next && next.call.node.start.time <= run.start.time; next = calls.at(-1))
      open.push(calls.pop() as typeof next);
    open = open.filter(({ call }) => call.node.end.time >= run.start.time && !taken.has(call)).slice(-MOST_OPEN_CALLS);
    if (run.via || run.frames.length === 0) continue;
    const isBeside = (other: Run): boolean =>
      byMoment(other.start, run.start) < 0 && (other.caller === run.caller || other === run.caller);
    const found = open.findLast((other) => isBeside(other.run) && startedBy(run, other.call));
    if (!found) continue;
    Object.assign(run, { caller: found.run, via: found.call, said: {} });
    taken.add(found.call);
  }
}

/** A gateway's span beside the agent's own, which says nothing and holds nothing. */
function isEcho(run: Run, next: Run | undefined): boolean {
  if (!next || next.caller !== run.caller || run.via || hasWorked(run)) return false;
  return isSame(run.agent, next.agent) && contains(run, next) && run.frames.every(isSilent);
}

/** The runs in order of their start. `nameless` names the agent of a span that names none. */
export function runsOf(nodes: SpanNode[], nameless: (node: SpanNode) => string): Run[] {
  const graphNames = recastGraphs(nodes);
  demoteGroups(nodes, graphNames);
  const runs = new Runs(nameless);
  const places = new Map<SpanNode | undefined, Place>();
  for (const node of nodes) {
    const place = places.get(node.parent) ?? {};
    if (node.role === 'other') places.set(node, place);
    else
      places.set(
        node,
        node.role === 'agent' ? runs.enterAgent(node, place, graphNames.get(node)) : runs.enterWork(node, place),
      );
  }
  const ordered = runs.all.sort((one, other) => byMoment(one.start, other.start));
  adoptDelegates(ordered);
  const callers = new Set(ordered.map(({ caller }) => caller));
  for (const run of ordered)
    if (run.calls.length + run.handoffs.length === 0 && !callers.has(run)) run.calls = untracedCallsOf(run.models);
  return ordered.filter((run, index) => callers.has(run) || !isEcho(run, ordered[index + 1]));
}
