import { EventEmitter, once } from 'node:events';
import { addToGroup } from '../../protocol/groups.ts';

/** Runs a few slices of bulk input at a time. Senders take turns, however many requests each has open. */
export class BulkLane {
  /** In order of turn. */
  private readonly waiting: Map<string, (() => void)[]> = new Map();
  /** The sender of each slice in progress. */
  private readonly running: string[] = [];
  private readonly lulls: EventEmitter = new EventEmitter().setMaxListeners(0);

  /** Three slices keep both this process and the database busy. The last place is never one sender's too. */
  constructor(
    private readonly places: number = 4,
    private readonly placesASender: number = 3,
  ) {}

  async run<Result>(sender: string, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      addToGroup(this.waiting, sender, start);
      this.startNext();
    });
    try {
      return await work();
    } finally {
      this.running.splice(this.running.indexOf(sender), 1);
      this.startNext();
      if (this.running.length === 0) this.lulls.emit('lull');
    }
  }

  /** Resolves once no slice is running, or after `mostMs`. */
  async lull(mostMs: number): Promise<void> {
    if (this.running.length === 0) return;
    await once(this.lulls, 'lull', { signal: AbortSignal.timeout(Math.ceil(mostMs)) }).catch(() => {});
  }

  private startNext(): void {
    if (this.running.length === this.places) return;
    for (const [sender, starts] of this.waiting) {
      if (this.running.filter((other) => other === sender).length === this.placesASender) continue;
      this.running.push(sender);
      starts.shift()?.();
      this.waiting.delete(sender);
      if (starts.length > 0) this.waiting.set(sender, starts);
      return;
    }
  }
}
