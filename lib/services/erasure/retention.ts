// Erases the tasks that have been idle for longer than their project keeps them.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Retention, RetentionPreview } from '../../protocol/erasure.ts';
import * as store from '../../store/erasure/retention.ts';
import { lockSettings, recordAdministration } from '../../store/settings.ts';
import { inTransaction } from '../../store/sql.ts';
import type { Caller } from '../caller.ts';
import { forEachApart, type Job } from '../job.ts';
import type { Services } from '../services.ts';
import { SERVER } from '../settings.ts';
import { eraseBatch } from './erase.ts';

const DAY_MS = 86_400_000;

/** A step looks at `candidates`, and erases until it has reached one of the others. A task is never split. */
const STEP = { candidates: 200, tasks: 10, events: 200 };

/** A step holds the embedded database's one connection, so the sweep rests this many times as long as it works. */
const REST_RATIO = 3;
const LONGEST_REST_MS = 2000;

const cutOff = (days: number): Date => new Date(Date.now() - days * DAY_MS);

export async function previewRetention(
  { database }: Services,
  projectId: number,
  days: number,
): Promise<RetentionPreview> {
  const before = cutOff(days);
  return { before: before.toISOString(), ...(await store.countDue(database.pool, projectId, before)) };
}

export async function setRetention(
  services: Services,
  { project, actor }: Caller,
  days: number | null,
): Promise<Retention> {
  const set = await inTransaction(services.database.pool, async (sql) => {
    await lockSettings(sql, project.id);
    if ((await store.readRetention(sql, project.id)).days !== days) {
      await recordAdministration(sql, project.id, actor, { kind: 'retention', name: '', value: { days } });
      await store.writeRetention(sql, project.id, days);
    }
    return store.readRetention(sql, project.id);
  });
  services.jobs.wake(retention);
  return set;
}

/** Whether each is due is asked again under the locks: it may have had an event or a hold since, or the setting may have changed. */
async function eraseDue(services: Services, { projectId, days }: store.Sweep, tasks: string[]): Promise<void> {
  const until = cutOff(days);
  const reason = `Retention: no activity for ${days} ${days === 1 ? 'day' : 'days'}.`;
  await eraseBatch(services, projectId, {
    tasks,
    until,
    async choose(sql, isHeld) {
      if ((await store.readRetention(sql, projectId)).days !== days) return [];
      const due = await store.dueAmong(sql, projectId, until, tasks);
      return due.filter((task) => !isHeld(task)).map((task) => ({ task, reason, by: SERVER }));
    },
  });
}

/** Returns whether the sweep goes on. What a step claims and fails to erase waits for the next sweep. */
async function step(services: Services, sweep: store.Sweep): Promise<boolean> {
  const { pool } = services.database;
  const { projectId, days } = sweep;
  const cursor: store.SweepCursor = sweep.cursor === null ? store.SWEEP_START : JSON.parse(sweep.cursor);
  const candidates = await store.candidatesAfter(pool, projectId, cutOff(days), cursor, STEP.candidates);
  const named = candidates.flatMap(({ task }) => task ?? []);
  const due = new Set(await store.dueAmong(pool, projectId, cutOff(days), named));

  const tasks: string[] = [];
  let next: store.SweepCursor | undefined = 'trace' in cursor ? undefined : { trace: '' };
  let events = 0;
  for (const candidate of candidates) {
    next = candidate.cursor;
    if (candidate.task === null || !due.delete(candidate.task)) continue;
    events += candidate.events;
    if (tasks.push(candidate.task) === STEP.tasks || events >= STEP.events) break;
  }
  if (!(await store.advanceSweep(pool, sweep, next))) return false;
  if (tasks.length > 0) await eraseDue(services, sweep, tasks).catch(() => eraseSingly(services, sweep, tasks));
  return next !== undefined;
}

/** So that a task which cannot be erased does not keep the others of its step for ever. */
async function eraseSingly(services: Services, sweep: store.Sweep, tasks: string[]): Promise<void> {
  await forEachApart(tasks, (task) => eraseDue(services, sweep, [task]).then(() => false));
}

export const retention: Job = {
  failure: 'Retention could not erase a task',
  everyMs: 30_000,
  round: async (services) =>
    forEachApart(await store.sweepsDue(services.database.pool), async (sweep) => {
      await services.bulk.lull(LONGEST_REST_MS);
      const start = performance.now();
      const more = await step(services, sweep);
      if (more) await sleep(Math.min(REST_RATIO * (performance.now() - start), LONGEST_REST_MS));
      return more;
    }),
};
