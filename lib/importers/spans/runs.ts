// Works out whose work each span is, and which run started which.
import { isPlanTool } from '../plans/plan-tools.ts';
import { adoptDelegates, contains } from './adoption.ts';
import { type Call, callOf } from './call.ts';
import { contentOf } from './content.ts';
import { UNNAMED_DELEGATE } from './handoff-tools.ts';
import { recastGraphs } from './langgraph.ts';
import { Owners } from './owners.ts';
import { impliedAgentOf, nameKey, statedAgentOf } from './roles.ts';
import { hasWorked, isUntraced, newRun, type Run, wordsOf } from './run.ts';
import { byMoment, type SpanNode } from './tree.ts';
import { completeCalls, untracedCallsOf } from './untraced-calls.ts';

/** The run that a span is part of, and the call of that run that it is inside. */
type Place = { run?: Run; call?: Call };

const GROUP_NAME = /workflow|crew\b|team\b|swarm|graph\b/i;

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
  private readonly owners: Owners;

  constructor(private readonly nameless: (node: SpanNode) => string) {
    this.owners = new Owners((run) => this.add(run), nameless);
  }

  private add(run: Run): Run {
    this.all.push(run);
    return run;
  }

  enterAgent(node: SpanNode, place: Place, graphName?: string): Place {
    // A runtime that passes messages, as AutoGen's does, puts each turn under the one before, which has ended.
    const isOver = place.run && !place.call && !place.run.via && place.run.end.time < node.start.time;
    const { run, call } = isOver ? { run: place.run?.caller, call: undefined } : place;
    const stated = graphName ?? statedAgentOf(node.span);
    const name = stated ?? impliedAgentOf(node.span);
    const isDelegate = run?.via?.node === run?.node && run?.frames.length === 0;
    // A client and a server, or two instrumentations, each trace the same run.
    if (run && !isUntraced(run) && !call && (isDelegate || name === undefined || isSame(name, run.agent))) {
      if (stated && stated !== run.via?.tool && stated !== 'LangGraph') run.agent = stated;
      else if (name && run.agent === UNNAMED_DELEGATE) run.agent = name;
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
    if (!run) this.owners.noteTraced(entered);
    return { run: entered };
  }

  enterWork(node: SpanNode, place: Place): Place {
    const run = place.run ?? this.owners.runOf(node);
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

  /** Adds what only the models' spans tell of the runs' calls. */
  readModels(): void {
    const callers = new Set(this.all.map(({ caller }) => caller));
    const followed = new Set(this.all.map(({ via }) => via));
    for (const run of [...this.all]) {
      completeCalls(run.calls, run.models);
      // The call by which it reached a traced agent is told by that agent's span.
      const passesOn = callers.has(run) || run.handoffs.length > 0;
      if (run.calls.length === 0)
        run.calls = untracedCallsOf(run.models).filter(({ tool }) => !passesOn || isPlanTool(tool));
      for (const call of run.calls)
        if (call.transfer?.kind === 'delegation' && !followed.has(call))
          this.add(newRun(call.transfer.to, call.node, run, call));
    }
  }
}

/** ADK records no words on agents' spans, and its workflow agents have no model: they pass on their members' words. */
function lendWords(runs: Run[]): void {
  const routed = runs.filter(({ caller }) => caller?.node.span.scope.name === 'gcp.vertex.agent' && !hasWorked(caller));
  for (const run of routed.toReversed()) {
    const { said } = run.caller as Run;
    said.input = { words: wordsOf(run, 'input') };
    said.output ??= { words: wordsOf(run, 'output') };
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
  runs.readModels();
  const ordered = adoptDelegates(runs.all.sort((one, other) => byMoment(one.start, other.start)));
  lendWords(ordered);
  const callers = new Set(ordered.map(({ caller }) => caller));
  return ordered.filter((run, index) => callers.has(run) || !isEcho(run, ordered[index + 1]));
}
