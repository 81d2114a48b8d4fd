/** `part` is 1 but for what is left of a conversation that had to be released before it ended. */
export type Conversation<Entry> = { session?: string; part: number; entries: Entry[] };

const MOST_BYTES = 64 * 1024 * 1024;
/** About what an entry takes in memory, apart from its text. */
const ENTRY_BYTES = 200;

export const SPLIT_NOTE = {
  note: 'A conversation was too long, or too spread out, to be read whole. It goes on in another task.',
};

/** The task of one part of a session. */
export const taskOfPart = (session: string, part: number): string => (part === 1 ? session : `${session}-part-${part}`);

/**
 * Gathers messages that stand alone in a file into conversations, since who is spoken to can be told only from the whole.
 * Past `mostBytes` it releases those that have been quiet longest, which in most files have ended.
 */
export class HeldConversations<Entry> {
  /** The one that spoke last is last. */
  readonly #held: Map<string | undefined, Conversation<Entry> & { bytes: number; start: number }> = new Map();
  readonly #partsReleased: Map<string | undefined, number> = new Map();
  #bytes = 0;
  #added = 0;

  constructor(private readonly mostBytes: number = MOST_BYTES) {}

  /** Returns the conversations that had to make room. */
  add(session: string | undefined, entry: Entry, bytes: number): Conversation<Entry>[] {
    const part = (this.#partsReleased.get(session) ?? 0) + 1;
    const conversation = this.#held.get(session) ?? { session, part, entries: [], bytes: 0, start: this.#added };
    this.#added++;
    this.#held.delete(session);
    this.#held.set(session, conversation);
    conversation.entries.push(entry);
    conversation.bytes += bytes + ENTRY_BYTES;
    this.#bytes += bytes + ENTRY_BYTES;
    if (this.#bytes <= this.mostBytes) return [];

    const released: Conversation<Entry>[] = [];
    for (const quietest of this.#held.values()) {
      // The one that is speaking is cut only if it is too long by itself.
      if (this.#bytes <= (quietest === conversation ? this.mostBytes : this.mostBytes / 2)) break;
      this.#held.delete(quietest.session);
      this.#partsReleased.set(quietest.session, quietest.part);
      this.#bytes -= quietest.bytes;
      released.push(quietest);
    }
    return released;
  }

  /** In the order in which they began. */
  releaseAll(): Conversation<Entry>[] {
    const all = [...this.#held.values()].sort((one, other) => one.start - other.start);
    this.#held.clear();
    this.#bytes = 0;
    return all;
  }
}
