import { HearsayError } from '../protocol/errors.ts';

/** Counts bytes that a request holds in memory, and throws if the process has no room for them. */
export type Hold = (bytes: number) => void;

/** The memory for the requests in progress. A few kilobytes of gzip can fill a route's whole limit. */
export class BodyBudget {
  private used = 0;
  private readonly bySender: Map<string, number> = new Map();

  /** No sender gets more than `share`, so the rest is always there for the others. */
  constructor(
    private readonly capacity: number,
    private readonly share: number,
  ) {}

  /** What `work` holds is free again once it ends. */
  async spend<Result>(sender: string, work: (hold: Hold) => Promise<Result>): Promise<Result> {
    let held = 0;
    const add = (bytes: number): number => {
      const ofSender = (this.bySender.get(sender) ?? 0) + bytes;
      if (ofSender > 0) this.bySender.set(sender, ofSender);
      else this.bySender.delete(sender);
      this.used += bytes;
      held += bytes;
      return ofSender;
    };
    try {
      return await work((bytes) => {
        if (add(bytes) > this.share || this.used > this.capacity)
          throw new HearsayError(
            'unavailable',
            'The server has more requests in progress than it can hold. Send this one again.',
          );
      });
    } finally {
      add(-held);
    }
  }
}
