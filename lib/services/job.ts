import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isUnavailable } from '../store/database/unavailable.ts';
import { jobFailures } from '../telemetry/metrics.ts';
import type { Services } from './services.ts';

/** Background work. Every server process runs every job, so a round must be safe beside the same round elsewhere. */
export type Job = {
  /** What the operator's log says when a round throws. */
  failure: string;
  everyMs: number;
  /** Does a bounded amount of work, and returns whether there is more to do at once. */
  round(services: Services): Promise<boolean>;
};

/** Works on each item, so that one which keeps failing does not hold up the rest. Returns whether any has more to do. */
export async function forEachApart<Item>(items: Item[], work: (item: Item) => Promise<boolean>): Promise<boolean> {
  const failures: unknown[] = [];
  let more = false;
  for (const item of items) more = (await work(item).catch((error) => void failures.push(error))) || more;
  if (failures.length > 0 && !more) throw failures[0];
  return more;
}

/** Works on the items together. After a failure they are halved, until the one at fault stands alone. */
export async function togetherOrApart<Item>(
  items: Item[],
  work: (items: Item[]) => Promise<void>,
  onFault: (item: Item, error: unknown) => void,
): Promise<boolean> {
  try {
    await work(items);
    return false;
  } catch (error) {
    if (isUnavailable(error)) throw error;
    const half = Math.floor(items.length / 2);
    if (half > 0)
      return forEachApart([items.slice(0, half), items.slice(half)], (some) => togetherOrApart(some, work, onFault));
    onFault(items[0] as Item, error);
    throw error;
  }
}

export class JobRunner {
  private readonly alarms: Map<Job, AbortController> = new Map();
  private readonly running: Promise<void>[] = [];
  private readonly stopping: AbortController = new AbortController();

  constructor(private readonly services: Services) {}

  start(jobs: readonly Job[]): void {
    setMaxListeners(0, this.stopping.signal);
    this.running.push(...jobs.map((job) => this.run(job)));
  }

  /** Brings the job's next round forward, in this process. */
  wake(job: Job): void {
    this.alarms.get(job)?.abort();
  }

  /** Waits for the rounds in progress. */
  async stop(): Promise<void> {
    this.stopping.abort();
    for (const job of this.alarms.keys()) this.wake(job);
    await Promise.all(this.running);
  }

  private async run(job: Job): Promise<void> {
    const rest = (ms: number, { signal }: AbortController): Promise<void> =>
      sleep(ms, undefined, { signal }).catch(() => {});
    while (!this.stopping.signal.aborted) {
      const alarm = new AbortController();
      this.alarms.set(job, alarm);
      const start = performance.now();
      const more = await job.round(this.services).catch((error) => {
        jobFailures.inc({ what: job.failure });
        if (!isUnavailable(error)) this.services.report(job.failure, error);
      });
      if (more) continue;
      // Resting as long as it worked lets work gather, so that a job which is woken all the time takes at most half of it.
      await rest(Math.min(job.everyMs, performance.now() - start), this.stopping);
      await rest(job.everyMs, alarm);
    }
  }
}
