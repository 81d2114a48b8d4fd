import type { Decision, Operation } from '../../protocol/decision.ts';
import { explain } from '../explain.ts';
import type { RemainingWords } from './remaining-words.ts';

const QUOTED = /"(?:[^"\\]|\\.)*"/g;

function scrubOperation(operation: Operation, words: RemainingWords): Operation {
  const { step, title, before, after, overtakes, names } = operation;
  return {
    ...operation,
    step: words.stepId(step),
    title: words.text(title),
    before: before && words.step(before),
    after: after && words.step(after),
    overtakes: overtakes?.map((id) => words.stepId(id)),
    names: names?.filter((name) => words.hasName(name)),
  };
}

/** An explanation's detail quotes step ids, or what was wrong with the event's own patch. */
function quotesErased({ id, reason, explanation }: Decision, words: RemainingWords): boolean {
  if (reason === 'bad_patch') return words.isErased(id);
  return (explanation.match(QUOTED) ?? []).some((quoted) => !words.hasName(JSON.parse(quoted)));
}

/** What was decided stays as it is. */
export function scrubDecision(decision: Decision, words: RemainingWords): Decision {
  const { diff, step } = decision;
  return {
    ...decision,
    explanation: quotesErased(decision, words) ? explain(decision) : decision.explanation,
    diff: diff?.map((operation) => scrubOperation(operation, words)),
    step: step === undefined ? undefined : words.stepId(step),
  };
}
