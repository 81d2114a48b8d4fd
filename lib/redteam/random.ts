import { createHash } from 'node:crypto';

/** Seeded by name, so that an episode is the same whichever others run beside it. */
export class Random {
  #draws = 0;

  constructor(private readonly seed: string) {}

  /** From `least` to `most`, both included. */
  integer(least: number, most: number): number {
    const draw = createHash('sha256')
      .update(`${this.seed}/${this.#draws++}`)
      .digest()
      .readUIntBE(0, 6);
    return least + (draw % (most - least + 1));
  }

  coin(): boolean {
    return this.integer(0, 1) === 1;
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new Error('There is nothing to pick from.');
    return items[this.integer(0, items.length - 1)] as Item;
  }
}
