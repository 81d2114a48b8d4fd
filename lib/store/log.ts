// The log's rows, and the reads that writers need. Readers use queries/.
import type { HearsayEvent } from '../protocol/events.ts';
import { parseJson } from '../protocol/json-value.ts';
import { escapeId, rowWithKey, type Sql } from './sql.ts';

/** An event with what the log knows of its arrival, which is all that judging it again needs. */
export type LoggedEvent = {
  event: HearsayEvent;
  body: Buffer;
  seq: number;
  place: bigint;
  receivedAt: number;
  settingsVersion: number;
  sentBy: string;
  viaAgentKey: boolean;
  /** The latest, as JSON. */
  decision: string | null;
};

/** An expression for the latest decision on a row of `events`. One from before the row is about a withdrawn event. */
export const LATEST_DECISION = `coalesce((
  SELECT later.decision FROM later_decisions AS later
  WHERE later.project_id = events.project_id AND later.task = events.task AND later.event_id = events.id
    AND later.seq > events.seq
  ORDER BY later.seq DESC LIMIT 1
), events.decision)`;

/** An expression for who erased a row of `events`, and when, as JSON; null if its body is as it was sent. */
export const ERASED_BY = `CASE WHEN events.salt IS NULL THEN (
  SELECT json_build_object('by', actor::json, 'at', to_char(erased_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'))::text
  FROM erasures WHERE project_id = events.project_id AND id = (
    SELECT erasure FROM erased_entries WHERE project_id = events.project_id AND task = events.task AND seq = events.seq
  )
) END`;

/** A `FROM` item: the event of project `$1` with this task and id. */
export function eventWithId(task: string, id: string): string {
  return rowWithKey('events', { project_id: '$1', task, id });
}

export type StoredEvent = { body: Buffer; decision: string | null; erased: string | null };

/** For each wanted event, in order: what is stored under its id, if anything. */
export async function findEvents(
  sql: Sql,
  projectId: number,
  wanted: { task: string; id: string }[],
): Promise<(StoredEvent | undefined)[]> {
  const found = new Array<StoredEvent | undefined>(wanted.length);
  if (wanted.length === 0) return found;
  const { rows } = await sql.query<StoredEvent & { index: number }>(
    `SELECT position::int - 1 AS index, body, ${LATEST_DECISION} AS decision, ${ERASED_BY} AS erased
     FROM unnest($2::text[], $3::text[]) WITH ORDINALITY AS wanted (task, id, position), ${eventWithId('wanted.task', 'wanted.id')}`,
    [projectId, wanted.map(({ task }) => task), wanted.map(({ id }) => escapeId(id))],
  );
  for (const { index, ...stored } of rows) found[index] = stored;
  return found;
}

const PAGE = 1000;

type Row = Omit<LoggedEvent, 'event' | 'place' | 'receivedAt'> & { place: string; receivedAt: Date };

/** A task's events with a `seq` in (after, head], in order of arrival. */
export async function readLog(
  sql: Sql,
  projectId: number,
  task: string,
  { after, head }: { after: number; head: number },
): Promise<LoggedEvent[]> {
  const events: LoggedEvent[] = [];
  for (let from = after; from < head; from += PAGE) {
    const { rows } = await sql.query<Row>(
      `SELECT seq, place, received_at AS "receivedAt", settings_version AS "settingsVersion", sent_by AS "sentBy",
              via_agent_key AS "viaAgentKey", body, ${LATEST_DECISION} AS decision
       FROM events WHERE project_id = $1 AND task = $2 AND seq > $3 AND seq <= $4 ORDER BY seq`,
      [projectId, task, from, from + PAGE],
    );
    for (const row of rows) {
      events.push({
        ...row,
        event: parseJson(row.body) as HearsayEvent,
        place: BigInt(row.place),
        receivedAt: row.receivedAt.getTime(),
      });
    }
  }
  return events;
}
