// Who said what to whom. Spans record each agent's input and output; the sender and receiver follow from how runs relate.
import { hasFailed } from './call.ts';
import { messagesOfModel } from './content.ts';
import { type Handoff, handoffsOf } from './handoffs.ts';
import { type Company, firstOpening, laterOpening, type Opening, wordsAround } from './openings.ts';
import { isUntraced, ownWords, type Run, saidBy, wordsOf } from './run.ts';
import type { Timeline } from './timeline.ts';
import { byMoment, type SpanNode } from './tree.ts';

const MOST_REMEMBERED = 16;

/** Whether a run with no answer gave none, as against its answer not having been recorded. */
function endedSilently(run: Run): boolean {
  if (hasFailed(run.node.span) || run.via?.ok === false) return true;
  const model = run.models.at(-1);
  if (run.caller) return false;
  return model ? messagesOfModel(model.span, 'output') !== undefined : wordsOf(run, 'input') !== undefined;
}

/** Work outside any agent's span is a party to messages only if a model did it, and no traced agent accounts for the run. */
export function speakersAmong(runs: Run[], company: Company): Run[] {
  const hasTraced = runs.some((run) => !run.caller && !isUntraced(run));
  const speaks = (run: Run): boolean =>
    !isUntraced(run) || (!hasTraced && (run.models.length > 0 || wordsAround(run, 'input', company) !== undefined));
  return runs.filter(speaks);
}

function lastWorkOf({ models, calls, start }: Run): bigint {
  return [models.at(-1)?.start, calls.at(-1)?.node.start].reduce(
    (last, work) => (work && work.time > last ? work.time : last),
    start.time,
  );
}

class Conversation {
  goal?: string;
  /** Whom each run answers. A run that passed its work on has nobody. */
  private readonly askers = new Map<Run, string>();
  /** Runs whose answer, if they record one, may only repeat that of the run to which they handed over. */
  private readonly successors = new Map<Run, Run | undefined>();
  /** The latest runs without a caller to have begun. */
  private outermost: Run[] = [];

  constructor(
    private readonly runs: Run[],
    private readonly timeline: Timeline,
    private readonly company: Company,
  ) {}

  private ask(run: Run, { from, text, trust, asker = from, follows, informants = [] }: Opening): void {
    const part = isUntraced(run) ? 'prompt' : 'request';
    this.timeline.say(run.node, part, run.start, { from, to: run.agent, text, trust });
    this.askers.set(run, follows ? this.askerOf(follows) : asker);
    if (follows) this.successors.set(follows, run);
    for (const informant of informants) if (informant !== follows) this.askers.set(informant, run.agent);
  }

  private askerOf(run: Run): string {
    return this.askers.get(run) ?? this.company.principal;
  }

  /** A handoff seldom has words of its own. What passes is the sender's last word, or else the request that it was given. */
  handOver({ sender, receiver, node, from, to, text, reply }: Handoff): void {
    const resumes = receiver && lastWorkOf(sender) >= receiver.end.time && lastWorkOf(sender) > node.start.time;
    // A run that goes on, or holds its successor, ends with words that came after the handoff.
    const parting =
      resumes || receiver?.caller === sender || lastWorkOf(sender) > node.end.time ? undefined : ownWords(sender);
    const passed = text ?? parting ?? (receiver && wordsOf(receiver, 'input')) ?? wordsOf(sender, 'input');
    this.timeline.say(node, 'handoff', node.start, { from, to, text: passed });
    // With no run of the receiver's, the sender's going on shows that the tool brought an answer back.
    if (reply !== undefined && !receiver && lastWorkOf(sender) > node.end.time)
      this.timeline.say(node, 'return', node.end, { from: to, to: from, text: reply });
    if (!resumes && lastWorkOf(sender) <= node.end.time) this.successors.set(sender, receiver);
    if (receiver) this.askers.set(receiver, resumes ? sender.agent : this.askerOf(sender));
  }

  begin(run: Run): void {
    const { outermost: before, runs, company } = this;
    if (!run.caller) this.outermost = [...before.slice(-MOST_REMEMBERED), run];
    if (this.askers.has(run)) return;
    if (run.caller) this.ask(run, { from: run.caller.agent, text: wordsOf(run, 'input') });
    else if (before.length > 0) this.ask(run, laterOpening(run, before, runs, company, this.goal));
    else {
      const opening = firstOpening(run, runs, company);
      this.goal = opening.text;
      this.ask(run, opening);
    }
  }

  finish(run: Run): void {
    if (this.successors.has(run)) {
      const successor = this.successors.get(run);
      const own = successor?.caller === run && run.frames[0] ? saidBy(run.frames[0], 'output').words : undefined;
      if (own === undefined || own === wordsOf(successor as Run, 'output')) return;
      // It had the last word after all, so its successor answered it.
      this.askers.set(successor as Run, run.agent);
    }
    const isLast = run === this.outermost.at(-1);
    const text = wordsOf(run, 'output') ?? (isLast ? wordsAround(run, 'output', this.company) : undefined);
    if (text === undefined && endedSilently(run)) return;
    const part = isUntraced(run) ? 'answer' : 'reply';
    this.timeline.say(run.node, part, run.end, { from: run.agent, to: this.askerOf(run), text });
  }
}

/** Adds the messages of a trace. Returns its first request, and the calls that were handoffs. */
export function converse(runs: Run[], timeline: Timeline, company: Company): { goal?: string; handed: Set<SpanNode> } {
  const conversation = new Conversation(runs, timeline, company);
  const handoffs = handoffsOf(runs, company.nameOf);
  const speakers = speakersAmong(runs, company);
  const turns = [
    ...speakers.map((run) => ({ moment: run.start, take: () => conversation.begin(run) })),
    ...handoffs.map((handoff) => ({ moment: handoff.node.start, take: () => conversation.handOver(handoff) })),
  ];
  for (const { take } of turns.sort((one, other) => byMoment(one.moment, other.moment))) take();
  for (const run of speakers) conversation.finish(run);
  return { goal: conversation.goal, handed: new Set(handoffs.map(({ node }) => node)) };
}
