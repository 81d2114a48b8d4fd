/**
 * Numbers distinct terms from 0, in order of first appearance. It does the job of a `Map` on the guard's hottest path,
 * where it is several times faster and, cleared and used again, makes no garbage.
 */
export class TermTable {
  size = 0;
  private terms: Int32Array = new Int32Array(256);
  private places: Int32Array = new Int32Array(256);
  /** Unknown to senders, so that none can choose words that all want one slot. No result depends on it. */
  private readonly scatter: number = (Math.random() * 2 ** 32) | 1;
  private shift = 24;

  constructor(terms: Iterable<number> = []) {
    for (const term of terms) this.add(term);
  }

  private slotOf(term: number): number {
    const { terms } = this;
    let slot = Math.imul(term ^ (term >>> 15), this.scatter) >>> this.shift;
    while (terms[slot] !== 0 && terms[slot] !== term) slot = (slot + 1) & (terms.length - 1);
    return slot;
  }

  private grow(): void {
    const { terms, places } = this;
    this.terms = new Int32Array(2 * terms.length);
    this.places = new Int32Array(2 * terms.length);
    this.shift--;
    terms.forEach((term, old) => {
      if (term === 0) return;
      const slot = this.slotOf(term);
      this.terms[slot] = term;
      this.places[slot] = places[old] as number;
    });
  }

  /** -1 for a term that is not there. */
  placeOf(term: number): number {
    const slot = this.slotOf(term);
    return this.terms[slot] === 0 ? -1 : (this.places[slot] as number);
  }

  /** Returns the term's place. A term is never 0. */
  add(term: number): number {
    if (4 * this.size > this.terms.length) this.grow();
    const slot = this.slotOf(term);
    if (this.terms[slot] === 0) {
      this.terms[slot] = term;
      this.places[slot] = this.size++;
    }
    return this.places[slot] as number;
  }

  clear(): void {
    this.terms.fill(0);
    this.size = 0;
  }
}
