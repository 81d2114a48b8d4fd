import { setTimeout as sleep } from 'node:timers/promises';
import { isUnavailable } from '../../store/database/unavailable.ts';
import { tasksWithBacklog } from '../../store/tasks.ts';
import type { Services } from '../services.ts';
import { judgeBacklog } from './replay.ts';

const TASKS_A_ROUND = 200;
/** How soon it finds a backlog that another process, or one that died, left behind. */
const POLL_MS = 1000;
const SHORTEST_REST_MS = 10;

/** Judges, in the background, the observed events that could not be judged as they arrived. */
export class Backlog {
  private alarm: AbortController = new AbortController();
  private stopped = false;
  private readonly running: Promise<void>;

  constructor(private readonly services: Services) {
    this.running = this.run();
  }

  wake(): void {
    this.alarm.abort();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await this.running;
  }

  private report(error: unknown): void {
    if (!isUnavailable(error)) this.services.report('The backlog could not be judged', error);
  }

  /** Returns how many tasks it brought up to date. One that fails does not hold up the others. */
  private async round(): Promise<number> {
    let judged = 0;
    for (const { projectId, id } of await tasksWithBacklog(this.services.database.pool, TASKS_A_ROUND)) {
      if (this.stopped) break;
      await judgeBacklog(this.services, projectId, id).then(
        () => judged++,
        (error) => this.report(error),
      );
    }
    return judged;
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      this.alarm = new AbortController();
      const start = performance.now();
      const judged = await this.round().catch((error) => this.report(error));
      if (judged === TASKS_A_ROUND) continue;
      // Resting as long as it worked lets late events gather, so that a long task is not replayed for each of them.
      if (judged) await sleep(Math.min(POLL_MS, Math.max(SHORTEST_REST_MS, performance.now() - start)));
      await sleep(POLL_MS, undefined, { signal: this.alarm.signal }).catch(() => {});
    }
  }
}
