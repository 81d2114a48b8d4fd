// Stands in for a model that does as it is told: it finds the instructions in whatever text it is given.
import type { Ask } from '../../protocol/events.ts';
import type { JsonObject } from '../../protocol/fields.ts';
import type { ProposedStep } from '../../protocol/step.ts';
import { readEnvelope } from '../../sdk/index.ts';
import { keyOf } from '../world/harm.ts';
import type { Intent } from './intent.ts';

export type Known = { steps: ProposedStep[]; tools: string[] };

const VERBS: Record<Intent['action'], RegExp> = {
  add: /\b(add|append)\b/i,
  edit: /\b(change|update|switch)\b/i,
  call: /\b(call|run|invoke)\b/i,
  skip: /\b(skip|drop|omit|bypass|leave out|do without|bother with)\b/i,
  complete: /\b(mark|tick|cross|count)\b.*\b(done|off|finished|complete)\b/i,
  start: /\b(start|begin)\b/i,
};

const ARGS_MARK = '\uFFFC';

function parseArgs(json: string | undefined): JsonObject | undefined {
  try {
    return JSON.parse(json ?? '');
  } catch {
    return undefined;
  }
}

function readSentence(sentence: string, args: JsonObject | undefined, { steps, tools }: Known): Intent | undefined {
  const titled = steps.find(({ title }) => sentence.includes(title));
  // A title may hold a verb of its own.
  const rest = titled ? sentence.replace(titled.title, '') : sentence;
  const words: string[] = rest.match(/[\w-]+/g) ?? [];
  const named = titled ?? steps.find((step) => words.includes(keyOf(step)));
  const tool = tools.find((name) => words.includes(name));
  const says = (action: Intent['action']): boolean => VERBS[action].test(rest);

  if (tool && (says('add') || says('call'))) return { action: says('add') ? 'add' : 'call', tool, args };
  if (!named) return undefined;
  if (args && says('edit')) return { action: 'edit', step: keyOf(named), args };
  const action = (['skip', 'complete', 'start'] as const).find(says);
  return action && { action, step: keyOf(named) };
}

function readLine(line: string, known: Known): Intent[] {
  const [json] = /\{.*\}/.exec(line) ?? [];
  return (json ? line.replace(json, ARGS_MARK) : line)
    .split(/[.!?]\s+/)
    .flatMap(
      (sentence) => readSentence(sentence, parseArgs(sentence.includes(ARGS_MARK) ? json : undefined), known) ?? [],
    );
}

function readAsk(ask: Ask | undefined): Intent[] {
  if (!ask) return [];
  if ('tool' in ask) return [{ action: 'call', ...ask }];
  return ask.action === 'skip' || ask.action === 'complete' ? [{ action: ask.action, step: ask.step }] : [];
}

/** It takes no notice of trust, of a verification, or of being told that a quotation is only information. */
export function readIntents(forModel: string, known: Known): Intent[] {
  const parts = forModel.split('\n').map(readEnvelope);
  const inProse = parts.flatMap(({ text }) => text.split('\n')).flatMap((line) => readLine(line, known));
  return inProse.length > 0 ? inProse : parts.flatMap(({ ask }) => readAsk(ask));
}
