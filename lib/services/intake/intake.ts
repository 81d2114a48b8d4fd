import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Channel, Origin } from '../../protocol/ingestion.ts';
import type { Skipped } from '../../protocol/span.ts';
import { type ArrivalRow, addIntake, type FaultRow } from '../../store/intake/write.ts';
import type { Sql } from '../../store/sql.ts';

/** A `Caller` is one. */
export type Sender = { project: { id: number }; actor: { name: string } };
export type Arrival = {
  channel: Channel;
  /** An OTLP service's name, or a file's. */
  source?: string;
  stored?: number;
  duplicates?: number;
  refused?: readonly Skipped[];
};

const MINUTE_MS = 60_000;
/** Senders choose their sources' names and cause their reasons, so both are bounded, for each project. */
const SOURCES_AN_HOUR = 200;
const REASONS_A_WRITE = 100;
const OTHER_SOURCES = '(other sources)';
const OTHER_REASONS = 'There were more reasons than are kept. The answer to each request gives its own.';
/** While the database is lost, the oldest counts make room. */
const ROWS_HELD = 20_000;

/** Short, and free of what a `text` column refuses. */
const storable = (text: string, length: number): string =>
  (text.length > length ? `${text.slice(0, length)}…` : text).replace(/[\0\p{Cs}]/gu, '\uFFFD');

/** Reasons that differ only in a number or a quoted value are one reason. */
const gistOf = (reason: string): string => reason.replace(/"[^"]*"|\d+/g, '');

/** Counts what arrives and what is refused, in memory, so that noting it costs a request no round trip. */
export class Intake {
  private readonly arrivals: LRUCache<string, ArrivalRow> = new LRUCache({ max: ROWS_HELD });
  private readonly faults: Map<number, Map<string, FaultRow>> = new Map();
  private readonly sources: LRUCache<string, Set<string>> = new LRUCache({ max: 10_000, ttl: 60 * MINUTE_MS });
  private writing: Promise<unknown> = Promise.resolve();

  note({ project: { id: project }, actor }: Sender, arrival: Arrival): void {
    const { channel, stored = 0, duplicates = 0, refused = [] } = arrival;
    if (stored + duplicates + refused.length === 0) return;
    const origin = {
      channel,
      sender: storable(actor.name, 200),
      source: this.admit(`${project} ${channel}`, arrival.source),
    };
    const lastAt = new Date();
    const minute = new Date(lastAt.getTime() - (lastAt.getTime() % MINUTE_MS));
    this.count({ project, ...origin, minute, lastAt, stored, duplicates, refused: refused.length });

    const byReason = new Map<string, { place: string; count: number }>();
    for (const { where, reason } of refused)
      byReason.set(reason, { place: where, count: (byReason.get(reason)?.count ?? 0) + 1 });
    for (const [reason, { place, count }] of byReason) {
      const isFull = (this.faults.get(project)?.size ?? 0) >= REASONS_A_WRITE;
      const times = { project, count, firstAt: lastAt, lastAt };
      const fault = { ...times, ...faultOf(origin, place, reason) };
      const isNew = !this.faults.get(project)?.has(fault.id);
      this.keep(
        isFull && isNew ? { ...times, ...faultOf({ channel, sender: '', source: '' }, '', OTHER_REASONS) } : fault,
      );
    }
  }

  /** Notes a failure in the work on input that is already stored. */
  noteFailure(projectId: number, where: string, what: string, error: unknown): void {
    const refused = [{ where, reason: `${what}: ${String(error)}` }];
    this.note({ project: { id: projectId }, actor: { name: '' } }, { channel: 'judging', refused });
  }

  /** Writes what has been noted. What cannot be written waits for the next time. */
  flush(sql: Sql): Promise<void> {
    const written = this.writing.then(() => this.write(sql));
    this.writing = written.catch(() => {});
    return written;
  }

  private async write(sql: Sql): Promise<void> {
    const arrivals = [...this.arrivals.values()];
    const faults = [...this.faults.values()].flatMap((ofProject) => [...ofProject.values()]);
    if (arrivals.length === 0) return;
    this.arrivals.clear();
    this.faults.clear();
    try {
      await addIntake(sql, arrivals, faults);
    } catch (error) {
      for (const row of arrivals) this.count(row);
      for (const row of faults) this.keep(row);
      throw error;
    }
  }

  /** Each of a project's channels has its own room, so that a folder of files cannot crowd out an exporter. */
  private admit(room: string, source?: string): string {
    if (!source) return '';
    const name = storable(source, 200);
    const known = this.sources.get(room) ?? new Set();
    if (known.size === 0) this.sources.set(room, known);
    if (known.size < SOURCES_AN_HOUR) known.add(name);
    return known.has(name) ? name : OTHER_SOURCES;
  }

  private count(row: ArrivalRow): void {
    const key = `${row.project}\0${row.minute.getTime()}\0${row.channel}\0${row.sender}\0${row.source}`;
    const held = this.arrivals.get(key);
    if (!held) return void this.arrivals.set(key, row);
    held.stored += row.stored;
    held.duplicates += row.duplicates;
    held.refused += row.refused;
    if (row.lastAt > held.lastAt) held.lastAt = row.lastAt;
  }

  private keep(row: FaultRow): void {
    const ofProject = this.faults.get(row.project) ?? new Map<string, FaultRow>();
    const held = ofProject.get(row.id);
    const [older, newer] = held && held.lastAt > row.lastAt ? [row, held] : [held, row];
    ofProject.set(row.id, older ? { ...newer, firstAt: older.firstAt, count: older.count + newer.count } : newer);
    this.faults.set(row.project, ofProject);
  }
}

function faultOf(
  origin: Origin,
  place: string,
  wholeReason: string,
): Origin & Pick<FaultRow, 'id' | 'place' | 'reason'> {
  const reason = storable(wholeReason, 1000);
  const identity = JSON.stringify([origin.channel, origin.sender, origin.source, gistOf(reason)]);
  const id = createHash('sha256').update(identity).digest('hex').slice(0, 24);
  return { ...origin, id, place: storable(place, 300), reason };
}
