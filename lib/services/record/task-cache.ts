import { LRUCache } from 'lru-cache';
import type { Fact, FactKey } from '../../guard/state.ts';
import type { Mode } from '../../protocol/events.ts';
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

const MIB = 1024 * 1024;

export function holdTask(task: TaskRow, whole: boolean): HeldTask {
  return { task, facts: new Map(), whole, bytes: 1000 };
}

function cacheOf(capacity: number): LRUCache<string, HeldTask> {
  return new LRUCache({
    maxSize: capacity,
    // A task that outgrows the cache stays in it. Otherwise each new event would replay it, which takes more memory still.
    sizeCalculation: ({ bytes }) => Math.min(bytes, capacity / 2),
  });
}

/** Each mode has room of its own, so that bulk input never pushes out a task whose agents are waiting for decisions. */
export class TaskCache {
  private readonly held: Record<Mode, LRUCache<string, HeldTask>> = {
    guarded: cacheOf(64 * MIB),
    observed: cacheOf(32 * MIB),
  };

  get(projectId: number, task: string): HeldTask | undefined {
    const key = `${projectId}:${task}`;
    return this.held.guarded.get(key) ?? this.held.observed.get(key);
  }

  /** The held task, if it is the stored one. */
  current(projectId: number, stored: TaskRow): HeldTask | undefined {
    const held = this.get(projectId, stored.id);
    return held?.task.version === stored.version ? held : undefined;
  }

  set(projectId: number, held: HeldTask): void {
    this.held[held.task.mode].set(`${projectId}:${held.task.id}`, held);
  }
}
