import type { Facts, MessageFact } from './facts.ts';

export type FactKey = `${keyof Facts}:${string}`;
export type Fact = Facts[keyof Facts];
export type FactReader = (key: FactKey) => Fact | undefined;

/** The name of a fact that a task has only one of. */
export const ONLY = '';

export function factKey(kind: keyof Facts, name: string): FactKey {
  return `${kind}:${name}`;
}

export const REQUEST_PREFIX: FactKey = factKey('request', '');

/** A draft over a task's facts. Writes collect in `changes` and never touch what is underneath. */
export class State {
  readonly changes: Map<FactKey, Fact> = new Map();

  constructor(private readonly underneath: FactReader) {}

  private read(key: FactKey): Fact | undefined {
    return this.changes.get(key) ?? this.underneath(key);
  }

  get<Kind extends keyof Facts>(kind: Kind, name: string): Facts[Kind] | undefined {
    return this.read(factKey(kind, name)) as Facts[Kind] | undefined;
  }

  set<Kind extends keyof Facts>(kind: Kind, name: string, fact: Facts[Kind]): void {
    this.changes.set(factKey(kind, name), fact);
  }

  message(id: string): MessageFact | undefined {
    const fact = this.get('event', id);
    return fact?.type === 'message' ? fact : undefined;
  }

  messages(ids: readonly string[]): MessageFact[] {
    return ids.flatMap((id) => this.message(id) ?? []);
  }

  /** A draft for trying something out; `adopt` keeps what it wrote. */
  fork(): State {
    return new State((key) => this.read(key));
  }

  adopt(fork: State): void {
    for (const [key, fact] of fork.changes) this.changes.set(key, fact);
  }
}

/** Appends to a list that keeps only its latest items, so that no fact grows with the task. */
export function keepLatest<Item>(items: readonly Item[], item: Item, limit: number): Item[] {
  return [...items.filter((other) => other !== item), item].slice(-limit);
}
