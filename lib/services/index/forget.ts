import type { LogRow } from '../../store/erasure/log-rows.ts';
import { lockFollower } from '../../store/followers.ts';
import { positionsInTask } from '../../store/index/sources.ts';
import type { Postings } from '../../store/search/pages.ts';
import { addPostings, dropPostings } from '../../store/search/runs.ts';
import type { Sql } from '../../store/sql.ts';
import { giveWay } from '../pace/give-way.ts';
import { indexer } from './indexer.ts';
import { postTaskId, postText } from './text.ts';

/** `left` is all of a task's rows as an erasure leaves them, in order, and `changed` those that it changed. */
export type Rewritten = { task: string; changed: LogRow[]; left: LogRow[] };

/**
 * Takes what the rewritten events said out of the search index, and puts in what is left of them. Call it in the
 * transaction that rewrites them, or the indexer may read them again as they were.
 */
export async function forgetText(sql: Sql, projectId: number, tasks: Rewritten[]): Promise<void> {
  await lockFollower(sql, projectId, indexer.name);
  const dropped: number[] = [];
  const kept: Postings = new Map();
  for (const { task, changed, left } of tasks) {
    const ids = new Set(changed.map(({ id }) => id));
    const rows = left.filter(({ id, body }) => body && ids.has(id));
    const latest = new Map(left.map(({ id, decision }) => [id, decision]));
    const positions = await positionsInTask(
      sql,
      projectId,
      task,
      rows.map(({ seq }) => seq),
    );
    for (const { table, seq, id, body } of rows) {
      const position = positions.get(seq);
      if (position === undefined) continue;
      dropped.push(position);
      if (seq === 1) postTaskId(kept, task, position);
      if (table === 'events')
        postText(kept, { position, event: JSON.parse(String(body)), decision: JSON.parse(latest.get(id) ?? 'null') });
      await giveWay();
    }
  }
  await dropPostings(sql, projectId, dropped, giveWay);
  await addPostings(sql, projectId, kept, giveWay);
}
