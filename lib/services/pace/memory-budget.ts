import { HearsayError } from '../../protocol/errors.ts';
import { countParts } from '../../protocol/json-value.ts';

/** Counts bytes that a request holds in memory, and throws if the process has no room for them. */
export type Hold = (bytes: number) => void;

/** For each item of a batch, however short: a view of its bytes, and perhaps the reason why it was refused. */
export const ITEM_BYTES = 300;
const JSON_PART_BYTES = 40;
/** A shorter text is not worth counting. */
const COUNTED_FROM = 4096;

/** Call it before parsing a JSON text whole, since a few bytes of it can become an object. Returns the text. */
export function holdParsed(hold: Hold, json: Buffer): Buffer {
  if (json.length >= COUNTED_FROM) hold(countParts(json) * JSON_PART_BYTES);
  return json;
}

/** The memory for the requests in progress. A few kilobytes of gzip can fill a route's whole limit. */
export class MemoryBudget {
  private used = 0;
  private readonly bySender: Map<string, number> = new Map();

  /** No sender gets more than `share`, so the rest is always there for the others. */
  constructor(
    private readonly capacity: number,
    private readonly share: number,
  ) {}

  /** What `work` holds is free again once it ends. One that needs more than a share takes all of it, and so runs alone. */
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
        if (add(Math.min(bytes, this.share - held)) > this.share || this.used > this.capacity)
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
