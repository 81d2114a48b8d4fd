// What the indexer reads beside the entries that it is given: the record as it stands now.
import type { MessageFact } from '../../guard/facts.ts';
import { factKey } from '../../guard/state.ts';
import type { Mode } from '../../protocol/events.ts';
import { storedKey } from '../facts.ts';
import { eventWithId, LATEST_DECISION } from '../log.ts';
import { inMilliseconds, type WithdrawalEntry } from '../project-log.ts';
import { escapeId, rowWithKey, type Sql } from '../sql.ts';
import { positionOf } from './positions.ts';

export type EventKey = { task: string; id: string };
/** `id` has JSON's escapes, as it is stored. */
export type PlacedEvent = EventKey & {
  position: number;
  body: Buffer | null;
  decision: string | null;
  receivedAt: number;
};

/** Copies the tasks' sizes to `task_sizes`, and returns their modes. */
export async function noteTasks(sql: Sql, projectId: number, tasks: string[]): Promise<Map<string, Mode>> {
  const { rows } = await sql.query<{ id: string; mode: Mode }>(
    `WITH found AS (
       SELECT id, mode, number, events FROM unnest($2::text[]) AS wanted, ${rowWithKey('tasks', { project_id: '$1', id: 'wanted' })}
     ), sized AS (
       INSERT INTO task_sizes (project_id, number, events) SELECT $1, number, events FROM found
       ON CONFLICT (project_id, number) DO UPDATE SET events = excluded.events WHERE task_sizes.events <> excluded.events
     ) SELECT id, mode FROM found`,
    [projectId, tasks],
  );
  return new Map(rows.map(({ id, mode }) => [id, mode]));
}

/** Those of the events that are on the record and have a position, with their latest decisions. */
export async function readPlacedEvents(sql: Sql, projectId: number, keys: EventKey[]): Promise<PlacedEvent[]> {
  if (keys.length === 0) return [];
  const { rows } = await sql.query<PlacedEvent>(
    `SELECT ${positionOf('events.task', 'events.seq')}::float8 AS position, events.task, events.id, body,
            ${LATEST_DECISION} AS decision, ${inMilliseconds('received_at')} AS "receivedAt"
     FROM unnest($2::text[], $3::text[]) AS wanted (task, id), ${eventWithId('wanted.task', 'wanted.id')}`,
    [projectId, keys.map(({ task }) => task), keys.map(({ id }) => escapeId(id))],
  );
  return rows.filter(({ position }) => position !== null);
}

/** The withdrawn events' positions, and the bodies of those that could have settled a message. */
export async function readWithdrawn(
  sql: Sql,
  projectId: number,
  withdrawals: WithdrawalEntry[],
): Promise<Pick<PlacedEvent, 'position' | 'body'>[]> {
  if (withdrawals.length === 0) return [];
  const { rows } = await sql.query(
    `SELECT ${positionOf('wanted.task', 'wanted.seq')}::float8 AS position,
            CASE WHEN type IN ('verification', 'refusal') THEN body END AS body
     FROM unnest($2::text[], $3::int[]) AS wanted (task, seq),
          ${rowWithKey('withdrawn_events', { project_id: '$1', task: 'wanted.task', seq: 'wanted.seq' })}`,
    [projectId, withdrawals.map(({ task }) => task), withdrawals.map(({ eventSeq }) => eventSeq)],
  );
  return rows;
}

/** For each of the messages, in order: what settled it, if anything. */
export async function readSettlements(
  sql: Sql,
  projectId: number,
  messages: EventKey[],
): Promise<MessageFact['settlement'][]> {
  if (messages.length === 0) return [];
  const { rows } = await sql.query<{ value: string | null }>(
    `SELECT (SELECT value FROM facts WHERE project_id = $1 AND task = wanted.task AND key = wanted.key) AS value
     FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS wanted (task, key, place) ORDER BY place`,
    [projectId, messages.map(({ task }) => task), messages.map(({ id }) => storedKey(factKey('event', id)))],
  );
  return rows.map(({ value }) => (value === null ? undefined : (JSON.parse(value) as MessageFact).settlement));
}

/** By `seq`, for those of a task's entries that have one. */
export async function positionsInTask(
  sql: Sql,
  projectId: number,
  task: string,
  seqs: number[],
): Promise<Map<number, number>> {
  const { rows } = await sql.query<{ seq: number; position: number | null }>(
    `SELECT seq, ${positionOf('$2', 'seq')}::float8 AS position FROM unnest($3::int4[]) AS seq`,
    [projectId, task, seqs],
  );
  return new Map(rows.flatMap(({ seq, position }) => (position === null ? [] : [[seq, position]])));
}
