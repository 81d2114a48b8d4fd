// Which text the search index holds.
import { addPosting, type Postings } from '../../store/search/pages.ts';
import { eachTerm, textOfChange, trigramsOf } from '../../store/search/terms.ts';
import { GOAL_LENGTH } from '../record/tally.ts';
import type { Standing } from './batch.ts';

/** A task is found by its id at the position of its first entry. */
export function postTaskId(postings: Postings, task: string, position: number): void {
  for (const term of trigramsOf(task)) addPosting(postings, term, position);
}

/** The postings of a withdrawn event, or of a plan change's earlier decision, stay: a search checks each against the record. */
export function postText(
  postings: Postings,
  { event, decision, position }: Pick<Standing, 'event' | 'decision' | 'position'>,
): void {
  const post = (term: number): void => addPosting(postings, term, position);
  if (event.type === 'plan' && decision) eachTerm('plan', textOfChange(decision), post);
  if (event.type === 'message') eachTerm('message', event.text, post);
  if (event.type === 'task' && event.goal) trigramsOf(event.goal.slice(0, GOAL_LENGTH)).forEach(post);
}
