// Which text the search index holds.

import type { LogEntry } from '../../store/project-log.ts';
import { inOrder, type Postings } from '../../store/search/pages.ts';
import { eachTerm, textOfChange, trigramsOf } from '../../store/search/terms.ts';
import { giveWay } from '../pace/give-way.ts';
import { GOAL_LENGTH } from '../record/tally.ts';
import type { Standing } from './batch.ts';

/**
 * Postings are only ever added. Those of a withdrawn event lead to no row, and those of a plan change that has been
 * judged again are checked against its latest text, as all are.
 */
export async function postingsOf(
  entries: LogEntry[],
  changed: Pick<Standing, 'event' | 'decision' | 'position'>[],
): Promise<Postings> {
  const postings: Postings = new Map();
  const start = entries[0]?.position ?? 0;
  let position = 0;
  const post = (term: number): void => {
    const positions = postings.get(term);
    if (!positions) postings.set(term, [position]);
    else if (positions[positions.length - 1] !== position) positions.push(position);
  };
  for (const entry of entries) {
    position = entry.position;
    if (entry.kind === 'event' && entry.seq === 1) trigramsOf(entry.task).forEach(post);
  }
  for (const standing of changed) {
    await giveWay();
    const { event, decision } = standing;
    position = standing.position;
    if (event.type === 'plan' && decision) eachTerm('plan', textOfChange(decision), post);
    if (position < start) continue;
    if (event.type === 'message') eachTerm('message', event.text, post);
    if (event.type === 'task' && event.goal) trigramsOf(event.goal.slice(0, GOAL_LENGTH)).forEach(post);
  }
  for (const [term, positions] of postings) postings.set(term, inOrder(positions));
  return postings;
}
