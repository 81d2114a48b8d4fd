import { addToGroup } from '../../protocol/groups.ts';

/** Runs a few slices of bulk input at a time. Senders take turns, however many requests each has open. */
export class BulkLane {
  /** In order of turn. */
  private readonly waiting: Map<string, (() => void)[]> = new Map();
  /** The sender of each slice in progress. */
  private readonly running: string[] = [];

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
    }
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
