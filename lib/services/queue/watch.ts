import { setTimeout as sleep } from 'node:timers/promises';
import type { QueueStatus } from '../../protocol/queue.ts';
import type { Database } from '../../store/database/open.ts';
import { readQueueSize, readQueueVersion } from '../../store/queue/status.ts';

const LOOK_EVERY_MS = 250;
/** Under the 30 seconds after which many proxies drop a quiet request. */
const LONGEST_WAIT_MS = 25_000;

/** Tells viewers when the queue changes, whichever process changed it. All of a project's viewers share each look. */
export class QueueWatch {
  private readonly nextLooks: Map<number, Promise<string>> = new Map();
  private released = false;

  constructor(private readonly database: Database) {}

  /** With `after`, waits for a while until the version is another. */
  async status(projectId: number, after?: string, signal?: AbortSignal): Promise<QueueStatus> {
    const { pool } = this.database;
    const deadline = performance.now() + LONGEST_WAIT_MS;
    // The version is read first, so that whatever is read after it is no older.
    let version = await (after === undefined ? readQueueVersion(pool, projectId) : this.nextLook(projectId));
    while (version === after && !this.released && !signal?.aborted && performance.now() < deadline)
      version = await this.nextLook(projectId);
    return {
      guarded: await readQueueSize(pool, projectId, 'guarded'),
      observed: await readQueueSize(pool, projectId, 'observed'),
      version,
    };
  }

  /** Ends every wait, for a server that is shutting down. */
  release(): void {
    this.released = true;
  }

  private nextLook(projectId: number): Promise<string> {
    const look =
      this.nextLooks.get(projectId) ??
      sleep(LOOK_EVERY_MS).then(() => {
        this.nextLooks.delete(projectId);
        return readQueueVersion(this.database.pool, projectId);
      });
    this.nextLooks.set(projectId, look);
    return look;
  }
}
