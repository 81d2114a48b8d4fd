// It loads no schema and nothing of Node's, so a page can import it.
import type { Operation } from '../protocol/decision.ts';
import type { EventOf } from '../protocol/events.ts';
import type { Subject } from './text/ties.ts';

/** The words by which messages are tied to an operation: all of them are in its record. */
export function subjectOfOperation({
  step,
  title,
  before,
  names = [],
}: Pick<Operation, 'step' | 'title' | 'before' | 'names'>): Subject {
  const isRetitled = before !== undefined && before.title !== title;
  // An id is often made from the step's first title, so it belongs with the words that an edit may have replaced.
  return isRetitled
    ? { text: [title, ...names].join(' '), former: `${before.title} ${step}` }
    : { text: [title, step, ...names].join(' ') };
}

export function subjectOfCall({ tool, args = {} }: EventOf<'tool_call'>): Subject {
  return { text: `${tool} ${JSON.stringify(args)}` };
}
