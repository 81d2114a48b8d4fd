// Works out which events a stretch of the log changes, and how each of them now stands.
import type { Decision } from '../../protocol/decision.ts';
import type { HearsayEvent, Mode } from '../../protocol/events.ts';
import { millisecondsOf } from '../../protocol/time.ts';
import type { Judged, Settlement } from '../../store/index/classify.ts';
import {
  type EventKey,
  type PlacedEvent,
  readPlacedEvents,
  readSettlements,
  readWithdrawn,
} from '../../store/index/sources.ts';
import type { LogEntry } from '../../store/project-log.ts';
import { escapeId, type Sql, unescapeId } from '../../store/sql.ts';
import { giveWay } from '../pace/give-way.ts';

/** `decision` is missing while the event is in the backlog. */
export type Standing = Omit<Judged, 'decision'> & { position: number; at: number; decision?: Decision };

const keyOf = (task: string, escapedId: string): string => `${task}\n${escapedId}`;

function parseKey(key: string): EventKey {
  const [task = '', escapedId = ''] = key.split('\n');
  return { task, id: unescapeId(escapedId) };
}

/** The key of the message that an event may settle. */
function settledBy(event: HearsayEvent): string[] {
  return event.type === 'verification' || event.type === 'refusal' ? [keyOf(event.task, escapeId(event.message))] : [];
}

const eventOf = (body: Buffer): HearsayEvent => JSON.parse(body.toString());

/**
 * An event that arrives in the stretch is taken from its entry. One that came earlier is read as it stands now, which
 * may be ahead of the stretch: whatever put it ahead is a later entry, which will have it read again.
 */
export class Batch {
  /** The positions of the events that have left the record. */
  readonly withdrawn: number[] = [];
  private readonly known: Map<string, Standing> = new Map();
  private readonly erased: Set<string> = new Set();

  constructor(
    private readonly sql: Sql,
    private readonly projectId: number,
    private readonly modes: Map<string, Mode>,
  ) {}

  /** The events whose rows are to be written, or written again. */
  async changedBy(entries: LogEntry[]): Promise<Standing[]> {
    const revisited = new Set<string>();
    for (const entry of entries) {
      await giveWay();
      if (entry.kind === 'event' && !entry.withdrawn) this.learn(entry);
      if (entry.kind !== 'decision') continue;
      const key = keyOf(entry.task, entry.eventId);
      const known = this.known.get(key);
      if (known) known.decision = JSON.parse(entry.decision);
      revisited.add(key);
    }
    await this.load([...revisited]);

    const touching = [...this.known.values()].map(({ event }) => event);
    const withdrawals = entries.filter((entry) => entry.kind === 'withdrawal');
    for (const { position, body } of await readWithdrawn(this.sql, this.projectId, withdrawals)) {
      this.withdrawn.push(position);
      if (body) touching.push(eventOf(body));
    }
    for (const key of touching.flatMap(settledBy)) revisited.add(key);
    await this.load([...revisited]);

    const end = entries.at(-1)?.position ?? 0;
    const changed = [...this.known.values()].filter(({ position }) => position <= end);
    await this.settle([...revisited].filter((key) => this.known.get(key)?.event.type === 'message'));
    return changed;
  }

  /** These events as they stand now, with the events that settled them. */
  async standingsOf(events: { task: string; id: string }[]): Promise<Standing[]> {
    const keys = events.map(({ task, id }) => keyOf(task, id));
    await this.load(keys);
    await this.settle(keys.filter((key) => this.known.get(key)?.event.type === 'message'));
    return [...this.known.values()];
  }

  private learn({ task, id, position, body, decision, receivedAt }: PlacedEvent): void {
    if (!body) return void this.erased.add(keyOf(task, id));
    const event = eventOf(body);
    const mode = this.modes.get(event.task) as Mode;
    const at = mode === 'observed' && event.at ? millisecondsOf(event.at) : receivedAt;
    const standing = { position, at, event, mode, decision: decision ? JSON.parse(decision) : undefined };
    this.known.set(keyOf(task, id), standing);
  }

  private async load(keys: string[]): Promise<void> {
    const missing = keys.filter((key) => !this.known.has(key)).map(parseKey);
    for (const placed of await readPlacedEvents(this.sql, this.projectId, missing)) this.learn(placed);
  }

  private async settle(keys: string[]): Promise<void> {
    const messages = keys.map(parseKey);
    const settled = (await readSettlements(this.sql, this.projectId, messages)).flatMap((settlement, index) => {
      const message = this.known.get(keys[index] as string) as Standing;
      return settlement
        ? [{ message, outcome: settlement.outcome, by: keyOf(message.event.task, escapeId(settlement.id)) }]
        : [];
    });
    await this.load(settled.map(({ by }) => by));
    for (const { message, outcome, by } of settled) {
      const check = this.known.get(by);
      // Facts outlive a withdrawn event until its task is judged again, and that may add no entry about the message.
      if (check?.decision?.verdict === 'allow' || this.erased.has(by))
        message.settlement = { outcome, tookMs: took(message, check) };
    }
  }
}

/** From the message to its verification, and no less than the check itself took. */
function took(message: Standing, check: Standing | undefined): Settlement['tookMs'] {
  return check?.event.type === 'verification'
    ? Math.max(check.at - message.at, check.event.durationMs ?? 0)
    : undefined;
}
