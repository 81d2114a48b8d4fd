// Whose work a span is, when it lies outside every agent's span.
import { isPlanTool } from '../plans/plan-tools.ts';
import { contains } from './adoption.ts';
import { callOf } from './call.ts';
import { ownerOf, toolNameOf } from './roles.ts';
import { newRun, promptOf, type Run } from './run.ts';
import { byMoment, type SpanNode } from './tree.ts';

const MOST_SIBLINGS = 16;

export class Owners {
  /** The traced runs so far, by the id of their span's parent. */
  private readonly siblings = new Map<string | undefined, Run[]>();
  private readonly untraced = new Map<string, Run>();
  private latest?: Run;

  constructor(
    private readonly add: (run: Run) => Run,
    private readonly nameless: (node: SpanNode) => string,
  ) {}

  noteTraced(run: Run): void {
    const { parentId } = run.node.span;
    if (!this.siblings.get(parentId)?.push(run)) this.siblings.set(parentId, [run]);
  }

  /** A tracer that passes no context on puts an agent's work beside its span. Only an agent hands over or keeps a list. */
  private besideAgent(node: SpanNode, named: string | undefined): Run | undefined {
    const runs = (this.siblings.get(node.span.parentId) ?? [])
      .slice(-MOST_SIBLINGS)
      .filter(({ agent }) => agent === (named ?? agent));
    const during = runs.findLast((run) => contains(run, node));
    if (during || runs.length === 0 || node.role === 'model') return during;
    if (node.role === 'handoff' || callOf(node).transfer) return runs.at(-1);
    return isPlanTool(toolNameOf(node.span)) ? runs[0] : undefined;
  }

  /** Other work belongs to the agent that it names, or else to one that stands for the program. */
  runOf(node: SpanNode): Run {
    const named = ownerOf(node.span);
    const traced = this.besideAgent(node, named);
    if (traced) return traced;
    const agent = named ?? this.nameless(node);
    let run = this.untraced.get(agent);
    const asked = run?.models.at(-1);
    // Its model is asked something new, after another agent has had a turn.
    const isNewTurn = asked && node.role === 'model' && run !== this.latest && promptOf(node) !== promptOf(asked);
    if (!run || isNewTurn) run = this.add(newRun(agent, node));
    this.untraced.set(agent, run);
    this.latest = run;
    if (byMoment(node.start, run.start) < 0) Object.assign(run, { node, start: node.start });
    if (byMoment(node.end, run.end) > 0) run.end = node.end;
    return run;
  }
}
