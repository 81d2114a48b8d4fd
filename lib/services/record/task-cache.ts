import { LRUCache } from 'lru-cache';
import type { Fact, FactKey } from '../../guard/state.ts';
import type { TaskRow } from '../../store/tasks.ts';

/** A task as this process last saw it. It may be out of date: then its next write is refused, and it is read again. */
export type HeldTask = {
  task: TaskRow;
  /** An undefined value is a fact known not to exist. */
  facts: Map<FactKey, Fact | undefined>;
  /** Whether `facts` is all there is. An observed task's always is; a guarded task's may be read as needed. */
  whole: boolean;
  /** The latest place that has been judged, `task` events aside. */
  lastPlace?: bigint;
  /** The hash of the baseline that it was derived from, if it was. */
  baseline?: string;
  /** Roughly, the memory that it takes. */
  bytes: number;
};

export function holdTask(task: TaskRow, whole: boolean): HeldTask {
  return { task, facts: new Map(), whole, bytes: 1000 };
}

const CAPACITY = 64 * 1024 * 1024;

export class TaskCache {
  private readonly held: LRUCache<string, HeldTask> = new LRUCache({
    maxSize: CAPACITY,
    // A task that outgrows the cache stays in it. Otherwise each new event would replay it, which takes more memory still.
    sizeCalculation: ({ bytes }) => Math.min(bytes, CAPACITY / 2),
  });

  get(projectId: number, task: string): HeldTask | undefined {
    return this.held.get(`${projectId}:${task}`);
  }

  /** The held task, if it is the stored one. */
  current(projectId: number, stored: TaskRow): HeldTask | undefined {
    const held = this.get(projectId, stored.id);
    return held?.task.version === stored.version ? held : undefined;
  }

  set(projectId: number, held: HeldTask): void {
    this.held.set(`${projectId}:${held.task.id}`, held);
  }
}
