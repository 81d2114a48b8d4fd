import { LRUCache } from 'lru-cache';
import { digestOf } from '../guard/digest.ts';
import { hasCode } from '../sdk/has-code.ts';
import type { Hearsay } from '../sdk/hearsay.ts';
import type { TaskOptions } from '../sdk/options.ts';
import type { Task } from '../sdk/task.ts';

/** One task for all traffic, or a new one for each period of the clock. Nothing that a peer sends picks either. */
export type Scope = { id: string } | { windowMs: number };

/** The Hearsay tasks that the proxy counts in. Their ids outlast a restart, and are the same for proxies set up alike. */
export class Tasks {
  readonly #open: LRUCache<string, Promise<Task>> = new LRUCache({ max: 1000 });

  constructor(
    private readonly hearsay: Hearsay,
    private readonly terms: TaskOptions,
    private readonly scope: Scope,
  ) {}

  get guarded(): boolean {
    return this.terms.mode !== 'observed';
  }

  /** `job` is a name that the operator's own gateway gave the request. */
  idFor(job?: string): string {
    const { scope } = this;
    if ('id' in scope) return job ? `${scope.id}-${job}` : scope.id;
    // A task's terms are fixed once it is open, so other terms need another id.
    const { planner, goal, agents, mode } = this.terms;
    const name = `${planner}-${digestOf([goal, agents, mode]).slice(0, 6)}`;
    const start = new Date(Date.now() - (Date.now() % scope.windowMs));
    return `${name}-${job ? `job-${job}` : start.toISOString().replace(/-|:|\d\d\.\d+/g, '')}`;
  }

  /** Throws if a guarded task cannot be opened; the next call tries again. */
  get(job?: string): Promise<Task> {
    const id = this.idFor(job);
    const known = this.#open.get(id);
    if (known) return known;
    const opening = this.#joinOrOpen({ ...this.terms, id });
    this.#open.set(id, opening);
    opening.catch(() => this.#open.delete(id));
    return opening;
  }

  /** A task that the agent's own workflow opened keeps its agents, tools and plan. */
  async #joinOrOpen(options: TaskOptions & { id: string }): Promise<Task> {
    if (!this.guarded) return this.hearsay.openTask(options);
    const joined = this.hearsay.joinTask(options);
    try {
      await joined.plan();
      return joined;
    } catch (error) {
      if (!hasCode(error, 'unknown_task')) throw error;
      return this.hearsay.openTask(options);
    }
  }
}
