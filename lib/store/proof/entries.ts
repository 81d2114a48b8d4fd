// The log's rows as the entries that leaves are made of.
import { type Content, type Entry, hashContent, type OpenedEntry } from '../../proof/entry.ts';
import { type Hash, sha256 } from '../../proof/merkle.ts';
import type { DecisionEntry, EventEntry, LogEntry } from '../project-log.ts';
import { rowWithKey, type Sql } from '../sql.ts';

type Erased = { erasedBy: number; decisionHash: Buffer | null };
type Erasable = (EventEntry | DecisionEntry) & { position: number };

const isoOf = (time: number): string => new Date(time).toISOString();

const isErasable = (row: LogEntry): row is Erasable => row.kind === 'event' || row.kind === 'decision';

/** By position, for the rows that have no salt. */
async function readErased(sql: Sql, projectId: number, rows: LogEntry[]): Promise<Map<number, Erased>> {
  const bare = rows.filter(isErasable).filter(({ salt }) => !salt);
  if (bare.length === 0) return new Map();
  const found = await sql.query<Erased & { position: number }>(
    `SELECT position, erased_by AS "erasedBy", decision_hash AS "decisionHash"
     FROM unnest($2::text[], $3::int4[], $4::float8[]) AS wanted (task, seq, position),
          ${rowWithKey('erased_entries', { project_id: '$1', task: 'wanted.task', seq: 'wanted.seq' })}`,
    [projectId, bare.map(({ task }) => task), bare.map(({ seq }) => seq), bare.map(({ position }) => position)],
  );
  return new Map(found.rows.map((row) => [row.position, row]));
}

function openErasable(log: string, row: Erasable, erased: Erased | undefined): OpenedEntry {
  const { position, task, seq } = row;
  const salt = row.salt ?? undefined;
  const content: Content = {
    event: (row.kind === 'event' && row.body) || undefined,
    decision: row.decision === null ? undefined : Buffer.from(row.decision),
  };
  const decisionHash: Hash | null =
    (erased ? erased.decisionHash?.toString('base64') : content.decision && hashContent(salt, content.decision)) ??
    null;
  const entry: Entry =
    row.kind === 'decision'
      ? { kind: 'decision', log, position, task, seq, id: row.eventId, at: isoOf(row.decidedAt), decisionHash }
      : {
          kind: 'event',
          log,
          position,
          task,
          seq,
          id: row.id,
          at: isoOf(row.receivedAt),
          type: row.type,
          place: row.place,
          sentBy: row.sentBy,
          viaAgentKey: row.viaAgentKey,
          settingsVersion: row.settingsVersion,
          eventHash: row.hash.toString('base64'),
          decisionHash,
        };
  return { entry, content, salt, erasedBy: erased?.erasedBy };
}

function open(log: string, row: LogEntry, erased: Erased | undefined): OpenedEntry {
  if (isErasable(row)) return openErasable(log, row, erased);
  const { position } = row;
  if (row.kind === 'missing') return { entry: { kind: 'missing', log, position }, content: {} };
  if (row.kind === 'withdrawal') {
    const { task, seq, eventId: id, eventSeq, withdrawnAt } = row;
    return {
      entry: { kind: 'withdrawal', log, position, task, seq, id, eventSeq, at: isoOf(withdrawnAt) },
      content: {},
    };
  }
  const { version, setting, name, actor, value, createdAt } = row;
  return {
    entry: {
      kind: 'administration',
      log,
      position,
      at: isoOf(createdAt),
      settingsVersion: version,
      type: setting,
      name,
      actorHash: sha256(actor),
      valueHash: sha256(value),
    },
    content: { actor: Buffer.from(actor), value: Buffer.from(value) },
  };
}

export async function openEntries(
  sql: Sql,
  projectId: number,
  origin: string,
  rows: LogEntry[],
): Promise<OpenedEntry[]> {
  const erased = await readErased(sql, projectId, rows);
  return rows.map((row) => open(origin, row, erased.get(row.position)));
}

/** Consecutive entries of one task. The task of administration entries is the empty string, and their seq is their version. */
export type Segment = { start: number; firstSeq: number; count: number };

/** The segment that holds `seq`, and those after it. */
export async function readSegments(
  sql: Sql,
  projectId: number,
  task: string,
  seq: number,
  limit: number,
): Promise<Segment[]> {
  const { rows } = await sql.query<Segment>(
    `SELECT start::float8, first_seq AS "firstSeq", count FROM segments
     WHERE project_id = $1 AND task = $2 AND first_seq >= (
       SELECT first_seq FROM segments WHERE project_id = $1 AND task = $2 AND first_seq <= $3 ORDER BY first_seq DESC LIMIT 1
     ) AND first_seq + count > $3 ORDER BY first_seq LIMIT $4`,
    [projectId, task, seq, limit],
  );
  return rows;
}

/** Undefined if the entry has no position yet. */
export async function findPosition(
  sql: Sql,
  projectId: number,
  task: string,
  seq: number,
): Promise<number | undefined> {
  const [segment] = await readSegments(sql, projectId, task, seq, 1);
  return segment && segment.start + seq - segment.firstSeq;
}

/** How many of a task's entries are among the first `size` of the log. */
export async function countTaskEntries(sql: Sql, projectId: number, task: string, size: number): Promise<number> {
  const { rows } = await sql.query(
    `SELECT first_seq - 1 + least(count, $3::int8 - start) AS entries FROM segments
     WHERE project_id = $1 AND task = $2 AND start + 0 < $3::int8 ORDER BY first_seq DESC LIMIT 1`,
    [projectId, task, size],
  );
  return Number(rows[0]?.entries ?? 0);
}
