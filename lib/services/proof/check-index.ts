// Compares the cross-task index with the log. A row taken out of it would hide a message from every list.
import { Breach } from '../../proof/breach.ts';
import type { CheckProgress } from '../../protocol/integrity.ts';
import { canonicalJson } from '../../protocol/json-value.ts';
import { classify } from '../../store/index/classify.ts';
import { type LogEntry, readEntries } from '../../store/project-log.ts';
import { readIndexRows } from '../../store/proof/index-rows.ts';
import type { Sql } from '../../store/sql.ts';
import { readTasks } from '../../store/tasks.ts';
import { catchUpLog } from '../follow.ts';
import { Batch } from '../index/batch.ts';
import { indexer } from '../index/indexer.ts';
import { giveWay } from '../pace/give-way.ts';
import { catchUp } from '../record/replay.ts';
import type { Services } from '../services.ts';

const ENTRIES_A_STEP = 200;
const TRIES_AN_ENTRY = 5;

/** The entries whose rows in the index are not what their events give now. */
async function findMisindexed(sql: Sql, projectId: number, entries: LogEntry[]): Promise<LogEntry[]> {
  const events = entries.filter((entry) => entry.kind === 'event').filter(({ withdrawn }) => !withdrawn);
  const tasks = await readTasks(sql, projectId, [...new Set(events.map(({ task }) => task))]);
  const batch = new Batch(sql, projectId, new Map(Array.from(tasks, ([id, { mode }]) => [id, mode])));
  const standings = new Map((await batch.standingsOf(events)).map((standing) => [standing.position, standing]));
  const from = entries[0]?.position ?? 0;
  const stored = await readIndexRows(sql, projectId, from, from + entries.length);
  await giveWay();
  return entries.filter((entry) => {
    // An erased event may have too little left to tell.
    if (entry.kind === 'event' && !entry.salt) return false;
    const { decision, ...standing } = standings.get(entry.position) ?? {};
    const due =
      decision && 'at' in standing
        ? classify({ ...standing, decision }).map((row) => ({ ...row, at: standing.at }))
        : [];
    return canonicalJson(due) !== canonicalJson(stored.get(entry.position) ?? []);
  });
}

/** The index follows the log, so a difference counts only if it is still there each time that the index has caught up. */
async function isLasting(services: Services, projectId: number, entry: LogEntry): Promise<boolean> {
  const { pool } = services.database;
  const range = { from: entry.position, to: entry.position + 1, bodies: false };
  for (let tries = 0; tries < TRIES_AN_ENTRY; tries++) {
    if ('task' in entry) await catchUp(services, projectId, [entry.task]);
    await catchUpLog(services, projectId, indexer);
    if ((await findMisindexed(pool, projectId, await readEntries(pool, projectId, range))).length === 0) return false;
  }
  return true;
}

export async function* checkIndex(services: Services, projectId: number, size: number): AsyncGenerator<CheckProgress> {
  const { pool } = services.database;
  await catchUpLog(services, projectId, indexer);
  for (let from = 0; from < size; ) {
    const entries = await readEntries(pool, projectId, {
      from,
      to: Math.min(size, from + ENTRIES_A_STEP),
      bodies: false,
    });
    for (const entry of await findMisindexed(pool, projectId, entries)) {
      if (await isLasting(services, projectId, entry))
        throw new Breach(
          `The index is not what the log gives, at entry ${entry.position}. "hearsay rebuild" derives it again.`,
        );
    }
    from += entries.length;
    yield { stage: 'index', done: from, total: size };
  }
}
