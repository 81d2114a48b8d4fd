import { LRUCache } from 'lru-cache';
import type { Pool } from 'pg';
import { BulkLane } from '../pace/bulk-lane.ts';
import { MemoryBudget } from '../pace/memory-budget.ts';
import { SettingsCache } from '../settings.ts';
import type { TaskDraft } from './draft.ts';
import { TaskCache } from './task-cache.ts';
import { TaskQueue } from './task-queue.ts';

const MIB = 1024 * 1024;

/** How a recorder tells the server of what it leaves undone. */
export type Notices = {
  /** Events wait to be judged, or spans to be mapped. */
  onBacklog(of: 'events' | 'spans'): void;
  /** A rule or a mapping has thrown on stored input. `what` is a constant, and `where` names the task or the trace. */
  onFault(projectId: number, where: string, what: string, error: unknown): void;
};

/** What a writer of the record keeps in memory. All of it is only a cache, so any number of recorders can share a database. */
export class Recorder {
  readonly settings: SettingsCache = new SettingsCache();
  readonly tasks: TaskCache = new TaskCache();
  readonly queue: TaskQueue = new TaskQueue();

  constructor(
    readonly pool: Pool,
    readonly notices: Notices,
  ) {}

  /** Takes up a draft whose write has committed. A task with a backlog is held only once that has been judged. */
  takeUp(projectId: number, draft: TaskDraft, { hold = true } = {}): void {
    if (draft.task.backlog > 0) this.notices.onBacklog('events');
    else if (hold) this.tasks.set(projectId, draft.commit());
    for (const fault of draft.faults)
      this.notices.onFault(projectId, `task ${draft.task.id}`, 'A rule failed, and allowed nothing', fault);
  }
}

/** The recorder of batches, spans and imports. */
export class BulkRecorder extends Recorder {
  readonly lane: BulkLane = new BulkLane();
  /** Spares it from trying as new a trace whose spans come in several requests. */
  readonly seenTraces: LRUCache<string, true> = new LRUCache({
    maxSize: 2 * MIB,
    sizeCalculation: (_, key) => key.length,
  });
  /** For what the bodies in progress grow into when they are parsed. */
  readonly memory: MemoryBudget = new MemoryBudget(96 * MIB, 64 * MIB);
}
