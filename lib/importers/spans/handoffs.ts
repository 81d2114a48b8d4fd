// Pairs each handoff with the run that took it up.
import { hasFailed } from './call.ts';
import { replyIn } from './handoff-tools.ts';
import { handoffEndsOf } from './roles.ts';
import type { Run } from './run.ts';
import { byMoment, type SpanNode } from './tree.ts';
import { saidIn } from './words.ts';

/** `reply` is what its tool returned, unless that only says that the handoff was made. */
export type Handoff = {
  node: SpanNode;
  sender: Run;
  from: string;
  to: string;
  text?: string;
  reply?: string;
  receiver?: Run;
};

type Attempt = Handoff & { ok: boolean };

function attemptsOf(sender: Run, nameOf: (spelling: string) => string, delegating: Set<unknown>): Attempt[] {
  const byTool = sender.calls.flatMap((call): Attempt[] => {
    const { node, transfer, ok, output } = call;
    if (transfer?.kind !== 'handoff' || delegating.has(call)) return [];
    const reply = replyIn(saidIn(output, 'output').words, transfer);
    return [{ node, sender, from: sender.agent, to: nameOf(transfer.to), text: transfer.text, reply, ok }];
  });
  const bySpan = sender.handoffs.flatMap((node): Attempt[] => {
    const { from, to } = handoffEndsOf(node.span);
    const traced = sender.frames.length > 0 || !from;
    return to
      ? [{ node, sender, from: traced ? sender.agent : nameOf(from), to: nameOf(to), ok: !hasFailed(node.span) }]
      : [];
  });
  // An instrumentation may record one handoff both ways.
  const named = new Set(byTool.map(({ to }) => to));
  return [...byTool, ...bySpan.filter(({ to }) => !named.has(to))];
}

/** A span may fail although its handoff went through, as when a model asks for two. The receiver's run is the proof. */
export function handoffsOf(runs: Run[], nameOf: (spelling: string) => string): Handoff[] {
  const delegating = new Set(runs.map(({ via }) => via));
  const attempts = runs.flatMap((run) => attemptsOf(run, nameOf, delegating));
  attempts.sort((one, other) => byMoment(one.node.start, other.node.start));
  const waiting = new Map<string, Attempt>();
  let next = 0;
  for (const run of runs) {
    for (
      let attempt = attempts[next];
      attempt && byMoment(attempt.node.start, run.start) < 0;
      attempt = attempts[++next]
    )
      waiting.set(attempt.to, attempt);
    const attempt = run.via ? undefined : waiting.get(run.agent);
    if (attempt && waiting.delete(run.agent)) attempt.receiver = run;
  }
  return attempts.filter(({ ok, receiver }) => ok || receiver);
}
