// Reads a project's log by position. Positions count from 0, without gaps, and never change.
import type { EventType } from '../protocol/events.ts';
import type { Sql } from './sql.ts';

/** Event ids have JSON's escapes, as they are stored. Decisions, values and actors are JSON text, and times milliseconds. */
export type EventEntry = {
  kind: 'event';
  task: string;
  seq: number;
  id: string;
  type: EventType;
  /** A 64-bit integer. */
  place: string;
  receivedAt: number;
  settingsVersion: number;
  sentBy: string;
  viaAgentKey: boolean;
  hash: Buffer;
  salt: Buffer | null;
  /** Null unless bodies were asked for. */
  body: Buffer | null;
  /** Made on arrival. Null if the event went to the backlog, and its first decision is a later entry. */
  decision: string | null;
  /** Whether a later entry has withdrawn it by now. */
  withdrawn: boolean;
};
/** It is about the latest event with that id before it in its task. */
export type DecisionEntry = {
  kind: 'decision';
  task: string;
  seq: number;
  eventId: string;
  decidedAt: number;
  salt: Buffer | null;
  decision: string;
};
export type WithdrawalEntry = {
  kind: 'withdrawal';
  task: string;
  seq: number;
  eventId: string;
  eventSeq: number;
  withdrawnAt: number;
};
export type SettingEntry = {
  kind: 'setting';
  version: number;
  setting: string;
  name: string;
  value: string;
  actor: string;
  createdAt: number;
};

/** `missing` has a position and no row: someone has gone round the triggers. */
export type LogEntry = { position: number } & (
  | EventEntry
  | DecisionEntry
  | WithdrawalEntry
  | SettingEntry
  | { kind: 'missing' }
);

/** A read ends early past this many bytes, since a thousand entries may be gigabytes. */
const READ_BYTES = 8 * 1024 * 1024;

/** An expression for a time as a number, which the driver reads several times as fast as a date. */
export const inMilliseconds = (time: string): string => `round(date_part('epoch', ${time}) * 1000)`;

type Source = { table: string; seq: string; columns: string; bytes: string; match?: string };

function eventSource(table: string, bodies: boolean): Source {
  return {
    table,
    seq: 'seq',
    columns: `'event' AS kind, task, seq, id, type, place, ${inMilliseconds('received_at')} AS "receivedAt",
      settings_version AS "settingsVersion", sent_by AS "sentBy", via_agent_key AS "viaAgentKey",
      hash, salt, ${bodies ? 'body' : 'NULL AS body'}, decision, ${table !== 'events'} AS withdrawn`,
    bytes: `coalesce(octet_length(decision), 0)${bodies ? ' + coalesce(octet_length(body), 0)' : ''}`,
  };
}

/** `events` comes before `withdrawn_events`, so that an event which moves between the two reads is not missed. */
function sourcesOf(bodies: boolean): Source[] {
  return [
    eventSource('events', bodies),
    {
      table: 'later_decisions',
      seq: 'seq',
      columns: `'decision' AS kind, task, seq, event_id AS "eventId", ${inMilliseconds('decided_at')} AS "decidedAt", salt, decision`,
      bytes: 'octet_length(decision)',
    },
    {
      table: 'settings',
      seq: 'version',
      match: `covering_task = ''`,
      columns: `'setting' AS kind, version, kind AS setting, name, value, actor, ${inMilliseconds('created_at')} AS "createdAt"`,
      bytes: 'octet_length(value)',
    },
    eventSource('withdrawn_events', bodies),
    {
      table: 'withdrawn_events',
      seq: 'withdrawn_seq',
      columns: `'withdrawal' AS kind, task, withdrawn_seq AS seq, id AS "eventId", seq AS "eventSeq",
        ${inMilliseconds('withdrawn_at')} AS "withdrawnAt"`,
      bytes: '0',
    },
  ];
}

function statementOf({ table, seq, columns, bytes, match = 'task = covering_task' }: Source): string {
  return `
    WITH covering AS (
      SELECT task AS covering_task, start - first_seq AS shift,
             greatest(first_seq, first_seq + $2 - start)::int AS low, least(first_seq + count, first_seq + $3 - start)::int AS high
      FROM segments WHERE project_id = $1 AND start < $3::int8
        AND start >= (SELECT start FROM segments WHERE project_id = $1 AND start <= $2::int8 ORDER BY start DESC LIMIT 1)
    )
    SELECT position::float8, ${columns} FROM (
      SELECT found.*, shift + ${seq} AS position, sum(${bytes}) OVER (ORDER BY shift + ${seq}) - (${bytes}) AS earlier
      FROM covering, LATERAL (
        SELECT * FROM ${table} WHERE project_id = $1 AND ${match} AND ${seq} >= low AND ${seq} < high ORDER BY ${seq} OFFSET 0
      ) AS found
    ) AS measured WHERE earlier <= ${READ_BYTES}`;
}

/** Entries from position `from`, in order: at least one, and none at or past `to`, which must not be past the log's size. */
export async function readEntries(
  sql: Sql,
  projectId: number,
  { from, to, bodies }: { from: number; to: number; bodies: boolean },
): Promise<LogEntry[]> {
  const found = new Map<number, LogEntry>();
  for (const source of sourcesOf(bodies)) {
    if (found.size >= to - from) break;
    const { rows } = await sql.query<LogEntry>(statementOf(source), [projectId, from, to]);
    for (const entry of rows) found.set(entry.position, entry);
  }
  if (from < to && !found.has(from)) return [{ kind: 'missing', position: from }];
  const entries: LogEntry[] = [];
  for (let entry = found.get(from); entry; entry = found.get(entry.position + 1)) entries.push(entry);
  return entries;
}
