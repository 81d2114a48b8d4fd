// Who asked a run that has no caller in its trace. Only words that no agent can have written get the principal's trust.
import { isDeepStrictEqual } from 'node:util';
import type { Side } from './content.ts';
import { predecessorOf } from './roles.ts';
import { isUntraced, ownWords, type Run, saidBy, wordsOf } from './run.ts';
import type { Message } from './timeline.ts';
import type { SpanNode } from './tree.ts';
import { marksOf, quotes, saidIn } from './words.ts';

/** The run that ended last in the session's earlier traces. `marks` are the ends of its answer. */
export type Earlier = { agent: string; end: string; marks: string[] };

/** `nameOf` gives an agent's name in the task, from any spelling of it. `whole` holds Langfuse's input and output of the trace. */
export type Company = { principal: string; nameOf: (spelling: string) => string; earlier?: Earlier; whole?: SpanNode };

/** `follows` is the run whose work this one takes over, and `informants` are other runs whose answers it was given. */
export type Opening = Omit<Message, 'to'> & { asker?: string; follows?: Run; informants?: Run[] };

const UNKNOWN_CALLER = '(unknown caller)';
const MOST_WRAPPERS = 16;
/** A shorter answer, such as `Yes`, turns up in other texts by chance. */
const TELLING_LENGTH = 8;

const doubt = (isDoubtful: boolean): 'peer' | undefined => (isDoubtful ? 'peer' : undefined);

/** What the spans around an outermost run recorded, such as the user's own words before a framework made a prompt of them. */
export function wordsAround(run: Run, side: Side, { whole }: Company): string | undefined {
  let words = saidIn(whole?.span.attributes[`langfuse.trace.${side}`], side).words;
  let node: SpanNode | undefined = run.node.parent;
  for (let turn = 0; node && words === undefined && turn < MOST_WRAPPERS; turn++, node = node.parent)
    words = saidBy(node, side).words;
  return words;
}

function tellingMarksOf(run: Run): string[] {
  return marksOf(ownWords(run)).filter(({ length }) => length >= TELLING_LENGTH);
}

export function lastToEnd(runs: Run[], earlier: Earlier | undefined): Earlier | undefined {
  const last = runs.reduce<Run | undefined>((one, run) => (one && one.end.time > run.end.time ? one : run), undefined);
  if (!last || (earlier && BigInt(earlier.end) > last.end.time)) return earlier;
  return { agent: last.agent, end: String(last.end.time), marks: tellingMarksOf(last) };
}

/** A missing parent alone tells nothing, since a gateway's span is often not exported. Another's work beside it does. */
function hasLostCaller({ node, agent }: Run, runs: Run[]): boolean {
  const topOf = (from: SpanNode): SpanNode => {
    let top = from;
    for (let turn = 0; top.parent && turn < MOST_WRAPPERS; turn++) top = top.parent;
    return top;
  };
  const [top, first] = [topOf(node), runs[0] as Run];
  if (top.parent || top.span.parentId === undefined || first.agent === agent) return false;
  return topOf(first.node).span.parentId !== top.span.parentId;
}

/** Whether a run had produced any words by then. */
function hasSpoken({ models, calls, end }: Run, time: bigint): boolean {
  return [end, models[0]?.end, calls[0]?.node.end].some((moment) => moment && moment.time <= time);
}

/** The trace's first run is the principal's request, unless the spans or the session show who else asked. */
export function firstOpening(run: Run, runs: Run[], company: Company): Opening {
  const { principal, nameOf, earlier } = company;
  const own = wordsOf(run, 'input');
  const isPrompt = run.frames.length === 0 || own === undefined;
  const text = (isPrompt ? wordsAround(run, 'input', company) : undefined) ?? own;
  const named = predecessorOf(run.node.span) ?? run.said.input?.by;
  if (named) return { from: nameOf(named), text: own };
  if (hasLostCaller(run, runs)) return { from: UNKNOWN_CALLER, text };
  if (!earlier) return { from: principal, text };
  const isWithin = run.end.time < BigInt(earlier.end);
  // A model's span that names no agent is given the name of the one at work, which may have written its prompt.
  if (earlier.agent === run.agent) return { from: principal, text, trust: doubt(isWithin && isUntraced(run)) };
  if (isWithin) return { from: earlier.agent, text };
  const isAnswer = earlier.marks.length > 0 && isDeepStrictEqual(marksOf(text), earlier.marks);
  if (isAnswer) return { from: earlier.agent, text, asker: principal };
  return { from: principal, text, trust: doubt(quotes(text, earlier.marks)) };
}

/** `before` is the latest of the outermost runs that began before it, in order, and `goal` what the first was asked. */
export function laterOpening(run: Run, before: Run[], runs: Run[], company: Company, goal?: string): Opening {
  const named = predecessorOf(run.node.span);
  const input = wordsOf(run, 'input');
  const ended = before.filter(({ end }) => end.time <= run.start.time);
  const isNew = input !== undefined && input !== goal;
  const quoted = isNew ? ended.filter((other) => quotes(input, tellingMarksOf(other))) : [];
  const informants = quoted.filter(({ agent }) => agent !== run.agent);
  const previous = before.at(-1);
  if (previous && previous.agent !== run.agent && previous === ended.at(-1)) {
    const answer = ownWords(previous);
    // Where only models are traced, one's prompt is all that shows what passed from the other.
    const isQuoted = quotes(input, marksOf(answer)) || (isNew && isUntraced(run) && isUntraced(previous));
    if (isQuoted || named || answer === undefined || !isNew || input === wordsOf(previous, 'input'))
      return { from: previous.agent, text: isQuoted ? input : (answer ?? input), follows: previous, informants };
  }
  if (named) return { from: company.nameOf(named), text: input, informants };
  if (hasLostCaller(run, runs)) return { from: UNKNOWN_CALLER, text: input };
  // The program acts for the principal, but may have made this request out of what an agent had said.
  const isDoubtful =
    quoted.length > 0 ||
    (isNew && before.some((other) => other.agent !== run.agent && hasSpoken(other, run.start.time)));
  return { from: company.principal, text: input, informants, trust: doubt(isDoubtful) };
}
