import { lockFollower, moveFollower } from '../../store/followers.ts';
import { classify } from '../../store/index/classify.ts';
import { noteTasks } from '../../store/index/sources.ts';
import { addRows, removeRows } from '../../store/index/write-rows.ts';
import type { Postings } from '../../store/search/pages.ts';
import { addPostings } from '../../store/search/runs.ts';
import { lagOf } from '../../store/sequence.ts';
import type { Sql } from '../../store/sql.ts';
import { catchUpLog, type Follower } from '../follow.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Services } from '../services.ts';
import { Batch } from './batch.ts';
import { postTaskId, postText } from './text.ts';

/** A reader waits for the index when it is no further behind than this. */
const MOST_AWAITED_ENTRIES = 5000;

export const indexer: Follower = {
  name: 'index',
  bodies: true,
  entriesAStep: 1000,
  async takeIn(sql, projectId, entries) {
    const tasks = new Set(entries.flatMap((entry) => ('task' in entry ? [entry.task] : [])));
    if (tasks.size === 0) return;
    const batch = new Batch(sql, projectId, await noteTasks(sql, projectId, [...tasks]));
    const changed = await batch.changedBy(entries);
    const start = entries[0]?.position ?? 0;
    const earlier = changed.map(({ position }) => position).filter((position) => position < start);
    await removeRows(sql, projectId, [...batch.withdrawn, ...earlier]);
    const rows = changed.map(({ position, at, event, decision, mode, settlement }) => ({
      position,
      at,
      classes: decision ? classify({ event, decision, mode, settlement }) : [],
    }));
    await addRows(sql, projectId, rows);

    const postings: Postings = new Map();
    for (const entry of entries)
      if (entry.kind === 'event' && entry.seq === 1) postTaskId(postings, entry.task, entry.position);
    for (const standing of changed) {
      await giveWay();
      // Of an earlier event, only a plan change's text can have changed.
      if (standing.position >= start || standing.event.type === 'plan') postText(postings, standing);
    }
    await addPostings(sql, projectId, postings, giveWay);
  },
};

export function lagOfIndex({ database }: Services, projectId: number): Promise<number> {
  return lagOf(database.pool, projectId, indexer.name);
}

/** Call it before reading the index, so that a reader sees what was just sent. Returns how many entries it still lacks. */
export async function freshenIndex(services: Services, projectId: number): Promise<number> {
  const lag = await lagOfIndex(services, projectId);
  if (lag === 0 || lag > MOST_AWAITED_ENTRIES) return lag;
  await catchUpLog(services, projectId, indexer);
  return 0;
}

/** Empties a project's index, in the caller's transaction. The indexer then builds it again from the start of the log. */
export async function resetIndex(sql: Sql, projectId: number): Promise<void> {
  await lockFollower(sql, projectId, indexer.name);
  await sql.query(
    `WITH classes AS (DELETE FROM index_classes WHERE project_id = $1 RETURNING id),
          rollups AS (DELETE FROM index_rollups WHERE class_id IN (SELECT id FROM classes)),
          runs AS (DELETE FROM search_runs WHERE project_id = $1 RETURNING id),
          pages AS (DELETE FROM search_pages WHERE run_id IN (SELECT id FROM runs)),
          sizes AS (DELETE FROM task_sizes WHERE project_id = $1)
     DELETE FROM index_rows WHERE project_id = $1`,
    [projectId],
  );
  await moveFollower(sql, projectId, indexer.name, 0);
}
