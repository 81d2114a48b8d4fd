// Whatever is built from a whole project's log follows it from here, off the path of any write.
import { lockFollower, moveFollower, projectsAheadOf } from '../store/followers.ts';
import { type LogEntry, readEntries } from '../store/project-log.ts';
import { logSize, projectsToSequence, sequence, sequenceAll } from '../store/sequence.ts';
import { inTransaction, type Sql } from '../store/sql.ts';
import { forEachApart, type Job } from './job.ts';
import type { Services } from './services.ts';

export type Follower = {
  /** Stored with its position. */
  name: string;
  bodies: boolean;
  /** A step holds a connection, and the embedded database has only one, so keep it to some tens of milliseconds. */
  entriesAStep: number;
  /** Gets each entry once, in order, in the transaction that moves its position past them. */
  takeIn(sql: Sql, projectId: number, entries: LogEntry[], services: Services): Promise<void>;
};

const POLL_MS = 500;
/** While input keeps the process busy, a follower rests this many times as long as it works: senders are waiting, and it can catch up. */
const BULK_FIRST = 20;
const LONGEST_WAIT_MS = 5000;

/** Takes in the next entries, and returns the follower's position and the log's size. */
function step(services: Services, projectId: number, follower: Follower): Promise<{ position: number; size: number }> {
  return inTransaction(services.database.pool, async (sql) => {
    const from = await lockFollower(sql, projectId, follower.name);
    const size = await logSize(sql, projectId);
    const to = Math.min(size, from + follower.entriesAStep);
    const entries = await readEntries(sql, projectId, { from, to, bodies: follower.bodies });
    if (entries.length > 0) {
      await follower.takeIn(sql, projectId, entries, services);
      await moveFollower(sql, projectId, follower.name, from + entries.length);
    }
    return { position: from + entries.length, size };
  });
}

export const sequencer: Job = {
  failure: 'The log could not be sequenced',
  everyMs: POLL_MS,
  async round(services) {
    const { pool } = services.database;
    return forEachApart(await projectsToSequence(pool), async (id) => (await sequence(pool, id)).more);
  },
};

/** The job that keeps a follower up to date in every project. */
export function follow(follower: Follower): Job {
  return {
    failure: `The ${follower.name} could not follow the log`,
    everyMs: POLL_MS,
    round: async (services) =>
      forEachApart(await projectsAheadOf(services.database.pool, follower.name), async (id) => {
        const start = performance.now();
        const { position, size } = await step(services, id, follower);
        if (position < size)
          await services.bulk.lull(Math.min(BULK_FIRST * (performance.now() - start), LONGEST_WAIT_MS));
        return position < size;
      }),
  };
}

/**
 * Gives a position to all that was committed before the call, and has `follower` take it in. Returns the size of the log
 * that this covers. It takes as long as the follower is behind, and waits for tasks that are being written.
 */
export async function catchUpLog(services: Services, projectId: number, follower: Follower): Promise<number> {
  const size = await sequenceAll(services.database.pool, projectId);
  while ((await step(services, projectId, follower)).position < size);
  return size;
}
