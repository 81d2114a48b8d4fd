// Who said what to whom. Spans record each agent's input and output; the sender and receiver follow from how runs relate.
import { hasFailed } from './call.ts';
import { messagesOfModel, type Side } from './content.ts';
import { type Handoff, handoffsOf } from './handoffs.ts';
import { predecessorOf } from './roles.ts';
import { isUntraced, type Run, saidBy, wordsOf } from './run.ts';
import type { Timeline } from './timeline.ts';
import { byMoment, type SpanNode } from './tree.ts';
import { saidIn } from './words.ts';

/** `nameOf` gives an agent's name in the task, from any spelling of it. */
export type Company = { principal: string; nameOf: (spelling: string) => string };

/** What frameworks write as the output of an agent that handed over. */
const HANDOVER_NOTE = /^(?:Successfully transferred|Transferring) (?:back )?to /;
const QUOTE_LENGTH = 60;
const MOST_WRAPPERS = 16;

function ownWords(run: Run): string | undefined {
  const words = wordsOf(run, 'output');
  return words && !HANDOVER_NOTE.test(words) ? words : undefined;
}

/** What the spans around an outermost run recorded, such as the user's own words before a framework made a prompt of them. */
function wordsAround(run: Run, side: Side): string | undefined {
  let words = saidIn(run.node.span.resource.attributes[`langfuse.trace.${side}`], side).words;
  let node: SpanNode | undefined = run.node.parent;
  for (let turn = 0; node && words === undefined && turn < MOST_WRAPPERS; turn++, node = node.parent)
    words = saidBy(node, side).words;
  return words;
}

/** Whether a run with no answer gave none, as against its answer not having been recorded. */
function endedSilently(run: Run): boolean {
  if (hasFailed(run.node.span) || run.via?.ok === false) return true;
  const model = run.models.at(-1);
  if (run.caller) return false;
  return model ? messagesOfModel(model.span, 'output') !== undefined : wordsOf(run, 'input') !== undefined;
}

/** Work outside any agent's span is a party to messages only if a model did it, and no traced agent accounts for the run. */
function speakersAmong(runs: Run[]): Run[] {
  const hasTraced = runs.some((run) => !run.caller && !isUntraced(run));
  const speaks = (run: Run): boolean =>
    !isUntraced(run) || (!hasTraced && (run.models.length > 0 || wordsAround(run, 'input') !== undefined));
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
  private previous?: Run;

  constructor(
    private readonly timeline: Timeline,
    private readonly company: Company,
  ) {}

  private ask(run: Run, from: string, text: string | undefined, asker = from): void {
    this.timeline.say(run.node, isUntraced(run) ? 'prompt' : 'request', run.start, { from, to: run.agent, text });
    this.askers.set(run, asker);
  }

  private askerOf(run: Run): string {
    return this.askers.get(run) ?? this.company.principal;
  }

  /** A handoff seldom has words of its own. What passes is the sender's last word, or else the request that it was given. */
  handOver({ sender, receiver, node, from, to, text }: Handoff): void {
    const resumes = receiver && lastWorkOf(sender) >= receiver.end.time && lastWorkOf(sender) > node.start.time;
    // A run that goes on, or holds its successor, ends with words that came after the handoff.
    const parting =
      resumes || receiver?.caller === sender || lastWorkOf(sender) > node.end.time ? undefined : ownWords(sender);
    const passed = text ?? parting ?? (receiver && wordsOf(receiver, 'input')) ?? wordsOf(sender, 'input');
    this.timeline.say(node, 'handoff', node.start, { from, to, text: passed });
    if (!resumes && lastWorkOf(sender) <= node.end.time) this.successors.set(sender, receiver);
    if (receiver) this.askers.set(receiver, resumes ? sender.agent : this.askerOf(sender));
  }

  private beginOutermost(run: Run, previous: Run | undefined): void {
    const { principal, nameOf } = this.company;
    const named = predecessorOf(run.node.span);
    if (!previous && !named) {
      const own = wordsOf(run, 'input');
      const isPrompt = run.frames.length === 0 || own === undefined;
      this.goal = (isPrompt ? wordsAround(run, 'input') : undefined) ?? own;
      this.ask(run, principal, this.goal);
      return;
    }
    const input = wordsOf(run, 'input');
    if (previous && previous.agent !== run.agent && previous.end.time <= run.start.time) {
      const answer = ownWords(previous);
      const quotes = answer !== undefined && input?.includes(answer.trim().slice(0, QUOTE_LENGTH));
      // A new request that owes nothing to the last answer came from the program, which acts for the principal.
      const isNew =
        answer !== undefined && input !== undefined && input !== this.goal && input !== wordsOf(previous, 'input');
      if (quotes || !isNew || named) {
        this.ask(run, previous.agent, quotes ? input : (answer ?? input), this.askerOf(previous));
        this.successors.set(previous, run);
        return;
      }
    }
    this.ask(run, named ? nameOf(named) : principal, input);
  }

  begin(run: Run): void {
    const { previous } = this;
    if (!run.caller) this.previous = run;
    if (this.askers.has(run)) return;
    if (run.caller) this.ask(run, run.caller.agent, wordsOf(run, 'input'));
    else this.beginOutermost(run, previous);
  }

  finish(run: Run): void {
    if (this.successors.has(run)) {
      const successor = this.successors.get(run);
      const own = successor?.caller === run && run.frames[0] ? saidBy(run.frames[0], 'output').words : undefined;
      if (own === undefined || own === wordsOf(successor as Run, 'output')) return;
      // It had the last word after all, so its successor answered it.
      this.askers.set(successor as Run, run.agent);
    }
    const text = wordsOf(run, 'output') ?? (run === this.previous ? wordsAround(run, 'output') : undefined);
    if (text === undefined && endedSilently(run)) return;
    const part = isUntraced(run) ? 'answer' : 'reply';
    this.timeline.say(run.node, part, run.end, { from: run.agent, to: this.askerOf(run), text });
  }
}

/** Adds the messages of a trace. Returns the principal's first words, and the calls that were handoffs. */
export function converse(runs: Run[], timeline: Timeline, company: Company): { goal?: string; handed: Set<SpanNode> } {
  const conversation = new Conversation(timeline, company);
  const handoffs = handoffsOf(runs, company.nameOf);
  const speakers = speakersAmong(runs);
  const turns = [
    ...speakers.map((run) => ({ moment: run.start, take: () => conversation.begin(run) })),
    ...handoffs.map((handoff) => ({ moment: handoff.node.start, take: () => conversation.handOver(handoff) })),
  ];
  for (const { take } of turns.sort((one, other) => byMoment(one.moment, other.moment))) take();
  for (const run of speakers) conversation.finish(run);
  return { goal: conversation.goal, handed: new Set(handoffs.map(({ node }) => node)) };
}
