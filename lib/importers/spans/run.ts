// A run is one turn of one agent: from being given something to do, to answering or handing over.
import { objectIn } from '../traces/fields.ts';
import type { Call } from './call.ts';
import { contentOf, messagesOfModel, type Side } from './content.ts';
import { asText } from './fit.ts';
import type { Moment, SpanNode } from './tree.ts';
import { requestIn, type Said, saidIn } from './words.ts';

export type Run = {
  agent: string;
  /** The span that its messages link to. */
  node: SpanNode;
  start: Moment;
  end: Moment;
  /** The spans that stand for the whole run, outermost first. None if only its tools and models were traced. */
  frames: SpanNode[];
  /** The run within which it ran, and the call by which that started it. */
  caller?: Run;
  via?: Call;
  models: SpanNode[];
  calls: Call[];
  handoffs: SpanNode[];
  /** Filled on demand, so that no content is parsed twice or for nothing. */
  said: { input?: Said; output?: Said };
};

export function newRun(agent: string, node: SpanNode, caller?: Run, via?: Call): Run {
  const { start, end } = node;
  return { agent, node, start, end, frames: [], caller, via, models: [], calls: [], handoffs: [], said: {} };
}

export const hasWorked = ({ models, calls, handoffs }: Run): boolean =>
  models.length + calls.length + handoffs.length > 0;

export const isUntraced = ({ frames, via }: Run): boolean => frames.length === 0 && !via;

export const saidBy = ({ span }: SpanNode, side: Side): Said => saidIn(contentOf(span, side, false), side);

const saidToModel = ({ span }: SpanNode, side: Side): Said => ({
  ...saidIn(messagesOfModel(span, side), side),
  data: undefined,
});

export const promptOf = (model: SpanNode): string | undefined => saidToModel(model, 'input').words;

/** Nested instrumentations trace one request to a model more than once, and not all of them with its content. */
const MOST_MODELS = 3;

function* sourcesOf({ frames, via, models }: Run, side: Side): Iterable<Said> {
  const inCall = (): Said =>
    side === 'input'
      ? { words: via?.transfer?.text ?? requestIn(objectIn(via?.args)), data: saidIn(via?.args, side).data }
      : saidIn(via?.ok ? via.output : undefined, side);
  for (const frame of frames) yield saidBy(frame, side);
  if (via) yield inCall();
  for (const model of side === 'input' ? models.slice(0, MOST_MODELS) : models.slice(-MOST_MODELS).reverse())
    yield saidToModel(model, side);
}

function find(run: Run, side: Side): Said {
  let data: unknown;
  for (const said of sourcesOf(run, side)) {
    if (said.words !== undefined) return said;
    // A structured answer is the answer, whereas structured input is mostly a framework's settings.
    if (said.data !== undefined && side === 'output') return { words: asText(said.data) };
    data ??= said.data;
  }
  return { words: data === undefined ? undefined : asText(data) };
}

/** What a run was asked, or what it answered: from its own span, the call that started it, or its model's messages. */
export function wordsOf(run: Run, side: Side): string | undefined {
  run.said[side] ??= find(run, side);
  return run.said[side].words;
}

/** What frameworks write as the output of an agent that handed over. */
const HANDOVER_NOTE = /^(?:Successfully transferred|Transferring) (?:back )?to /;

export function ownWords(run: Run): string | undefined {
  const words = wordsOf(run, 'output');
  return words && !HANDOVER_NOTE.test(words) ? words : undefined;
}
