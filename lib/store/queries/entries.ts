import type { EntryQuery, Page } from '../../protocol/views.ts';
import { ERASED_BY, eventWithId, LATEST_DECISION } from '../log.ts';
import { escapeId, type Sql } from '../sql.ts';
import { pageInTaskOrder, type TaskKey } from './task-order.ts';

/** An event and its latest decision, both as the JSON text that was stored. */
export type StoredEntry = {
  type: string;
  body: string;
  decision: string | null;
  receivedAt: Date;
  erased: string | null;
};

const COLUMNS = `type, convert_from(body, 'UTF8') AS body, ${LATEST_DECISION} AS decision, received_at AS "receivedAt",
  ${ERASED_BY} AS erased`;

export function listEntries(sql: Sql, key: TaskKey, query: EntryQuery): Promise<Page<StoredEntry>> {
  return pageInTaskOrder(
    sql,
    { table: 'events', columns: COLUMNS, bytes: 'octet_length(body) + coalesce(octet_length(decision), 0)' },
    key,
    query,
  );
}

/** In the task's order. */
export async function findEntries(sql: Sql, { projectId, task }: TaskKey, ids: string[]): Promise<StoredEntry[]> {
  const { rows } = await sql.query<StoredEntry>(
    `SELECT ${COLUMNS} FROM unnest($3::text[]) AS wanted (wanted_id), ${eventWithId('$2', 'wanted_id')} ORDER BY place, seq`,
    [projectId, task, [...new Set(ids)].map(escapeId)],
  );
  return rows;
}

/** Every decision made on an event, oldest first. */
export async function listDecisions(sql: Sql, { projectId, task }: TaskKey, id: string): Promise<string[]> {
  const { rows } = await sql.query<{ decision: string }>(
    `SELECT made.decision FROM ${eventWithId('$2', '$3')}, LATERAL (
       SELECT events.decision, events.seq
       UNION ALL SELECT decision, seq FROM later_decisions WHERE project_id = $1 AND task = $2 AND event_id = $3 AND seq > events.seq
     ) AS made WHERE made.decision IS NOT NULL ORDER BY made.seq`,
    [projectId, task, escapeId(id)],
  );
  return rows.map(({ decision }) => decision);
}
