import { lockFollower } from '../../store/followers.ts';
import { positionsInTask } from '../../store/index/sources.ts';
import { addPostings, dropPostings } from '../../store/search/runs.ts';
import { trigramsOf } from '../../store/search/terms.ts';
import type { Sql } from '../../store/sql.ts';
import { giveWay } from '../pace/give-way.ts';
import { indexer } from './indexer.ts';

/**
 * Takes the text of a task, or of some of its events, out of the search index, withdrawn versions too. Call it in the
 * transaction that erases their bodies, or the indexer may read them again. The task can still be found by its id.
 */
export async function forgetText(sql: Sql, projectId: number, task: string, eventIds?: string[]): Promise<void> {
  await lockFollower(sql, projectId, indexer.name);
  const entries = await positionsInTask(sql, projectId, task, eventIds);
  await dropPostings(
    sql,
    projectId,
    entries.map(({ position }) => position),
    giveWay,
  );
  const first = entries.find(({ seq }) => seq === 1);
  if (first)
    await addPostings(sql, projectId, new Map(trigramsOf(task).map((term) => [term, [first.position]])), giveWay);
}
