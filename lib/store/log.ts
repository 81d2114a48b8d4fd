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

type Row = Omit<LoggedEvent, 'event' | 'place' | 'receivedAt'> & { task: string; place: string; receivedAt: Date };

/** A task's entries with a `seq` in (after, head]. */
export type LogRange = { task: string; after: number; head: number };

/** Cuts and gathers ranges into pages of about `PAGE` entries. */
function* pagesOf(ranges: LogRange[]): Generator<LogRange[]> {
  let [page, entries]: [LogRange[], number] = [[], 0];
  for (const { task, after, head } of ranges) {
    for (let from = after; from < head; from += PAGE) {
      const to = Math.min(from + PAGE, head);
      page.push({ task, after: from, head: to });
      entries += to - from;
      if (entries < PAGE) continue;
      yield page;
      [page, entries] = [[], 0];
    }
  }
  if (page.length > 0) yield page;
}

/** By task, the events in its range, in order of arrival. */
export async function readLogs(sql: Sql, projectId: number, ranges: LogRange[]): Promise<Map<string, LoggedEvent[]>> {
  const logs = new Map(ranges.map(({ task }): [string, LoggedEvent[]] => [task, []]));
  for (const page of pagesOf(ranges)) {
    const { rows } = await sql.query<Row>(
      `SELECT task, seq, place, received_at AS "receivedAt", settings_version AS "settingsVersion", sent_by AS "sentBy",
              via_agent_key AS "viaAgentKey", body, ${LATEST_DECISION} AS decision
       FROM unnest($2::text[], $3::int4[], $4::int4[]) AS ranges (wanted, after, head), LATERAL (
         SELECT * FROM events WHERE project_id = $1 AND task = wanted AND seq > after AND seq <= head ORDER BY seq
       ) AS events`,
      [projectId, page.map(({ task }) => task), page.map(({ after }) => after), page.map(({ head }) => head)],
    );
    for (const { task, seq, place, receivedAt, settingsVersion, sentBy, viaAgentKey, body, decision } of rows) {
      const event = parseJson(body) as HearsayEvent;
      logs.get(task)?.push({
        event,
        body,
        seq,
        place: BigInt(place),
        receivedAt: receivedAt.getTime(),
        settingsVersion,
        sentBy,
        viaAgentKey,
        decision,
      });
    }
  }
  return logs;
}
