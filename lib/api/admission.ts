import { LIMITS } from '../protocol/limits.ts';
import { type Hold, MemoryBudget } from '../services/pace/memory-budget.ts';
import type { Route } from './route.ts';

const MIB = 1024 * 1024;
/** What a request holds besides its body, which bounds how many can be in progress. */
const REQUEST_BYTES = 16 * 1024;

/** Refuses requests past what the process can hold. Decisions have memory of their own, which nothing else can fill. */
export class Admission {
  private readonly decisions: MemoryBudget = new MemoryBudget(96 * MIB, 64 * MIB);
  private readonly others: MemoryBudget = new MemoryBudget(96 * MIB, 64 * MIB);
  /** A share is the largest request, both compressed and not. The bulk recorder counts what it is parsed into. */
  private readonly bulk: MemoryBudget = new MemoryBudget(3 * LIMITS.requestBytes + MIB, 2 * LIMITS.requestBytes + MIB);

  admit<Result>(
    sender: string,
    { channel }: Pick<Route, 'channel'>,
    work: (hold: Hold) => Promise<Result>,
  ): Promise<Result> {
    const budget = channel === 'guard' ? this.decisions : channel ? this.bulk : this.others;
    return budget.spend(sender, (hold) => {
      hold(REQUEST_BYTES);
      return work(hold);
    });
  }
}
