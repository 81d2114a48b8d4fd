import { randomUUID } from 'node:crypto';
import { claimCheck, finishCheck, noteProgress } from '../../store/proof/checks.ts';
import type { Job } from '../job.ts';
import type { Services } from '../services.ts';
import { type Check, checkProject } from './check.ts';

const ROUND_MS = 250;

type Running = { runner: string; check: Check };

const running: WeakMap<Services, Running> = new WeakMap();

async function claim(services: Services): Promise<Running | undefined> {
  const runner = randomUUID();
  const projectId = await claimCheck(services.database.pool, runner);
  return projectId === undefined ? undefined : { runner, check: checkProject(services, projectId) };
}

/** Runs the full checks that have been asked for, one at a time. One that throws is dropped, and claimed again later. */
export const checkRunner: Job = {
  failure: 'A full check was interrupted',
  everyMs: 2000,
  async round(services) {
    const { pool } = services.database;
    const current = running.get(services) ?? (await claim(services));
    if (!current) return false;
    running.delete(services);
    const end = performance.now() + ROUND_MS;
    let step = await current.check.next();
    while (!step.done && performance.now() < end) step = await current.check.next();
    if (step.done) await finishCheck(pool, current.runner, step.value);
    else if (await noteProgress(pool, current.runner, step.value)) running.set(services, current);
    return true;
  },
};
