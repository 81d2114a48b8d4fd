// The reads of a policy replay and of the full check. Each is short, since the embedded database has one connection and decisions wait for it.
import { inJudgingOrder } from '../../guard/order.ts';
import type { HearsayEvent, Mode } from '../../protocol/events.ts';
import { parseJson } from '../../protocol/json-value.ts';
import type { ReplayRange } from '../../protocol/policy-views.ts';
import type { EntryQuery, Page } from '../../protocol/views.ts';
import { LATEST_DECISION, type LoggedEvent } from '../log.ts';
import type { Sql } from '../sql.ts';
import { pageInTaskOrder } from './task-order.ts';

const EVENTS_A_READ = 40;

export type PastTask = { id: string; mode: Mode; number: number; head: number };

/** Tasks are numbered in order of creation, so these bounds keep out those that begin during a replay. */
export type Bounds = { lowest: number; highest: number };

const IN_RANGE = `project_id = $1 AND events > 0
  AND ($2::timestamptz IS NULL OR (active_at >= date_trunc('second', $2::timestamptz) AND received_at >= $2))
  AND ($3::timestamptz IS NULL OR created_at < $3)
  AND ($4::text IS NULL OR mode = $4)
  AND ($5::text[] IS NULL OR id = ANY($5))`;

const valuesOf = (projectId: number, { since, until, mode, tasks }: ReplayRange): unknown[] => [
  projectId,
  since && new Date(since),
  until && new Date(until),
  mode,
  tasks,
];

export async function measureRange(
  sql: Sql,
  projectId: number,
  range: ReplayRange,
): Promise<Bounds & { total: number }> {
  const { rows } = await sql.query(
    `SELECT count(*)::int AS total, coalesce(min(number), 0)::float8 AS lowest, coalesce(max(number), 0)::float8 AS highest
     FROM (SELECT number FROM tasks WHERE ${IN_RANGE} ${range.last ? `ORDER BY number DESC LIMIT ${range.last}` : ''}) AS chosen`,
    valuesOf(projectId, range),
  );
  return rows[0];
}

/** Newest first. */
export async function tasksInRange(
  sql: Sql,
  projectId: number,
  range: ReplayRange,
  { lowest, highest }: Bounds,
  limit: number,
): Promise<PastTask[]> {
  const { rows } = await sql.query(
    `SELECT id, mode, number::float8, head FROM tasks
     WHERE ${IN_RANGE} AND number BETWEEN $6 AND $7 ORDER BY tasks.number DESC LIMIT $8`,
    [...valuesOf(projectId, range), lowest, highest, limit],
  );
  return rows;
}

export class ErasedContent extends Error {}

type Row = Omit<LoggedEvent, 'event' | 'body' | 'place' | 'receivedAt'> & {
  body: Buffer | null;
  isErased: boolean;
  place: string;
  receivedAt: Date;
};

/** An erasure takes the salt, and may leave a body that is not what was judged. */
const SOURCE = {
  table: 'events',
  columns: `received_at AS "receivedAt", settings_version AS "settingsVersion", sent_by AS "sentBy",
            via_agent_key AS "viaAgentKey", ${LATEST_DECISION} AS decision,
            body, salt IS NULL AS "isErased"`,
  bytes: 'coalesce(octet_length(body), 0)',
} as const;

type PastEvent = LoggedEvent & { isErased: boolean };

function toPastEvent({ body, place, receivedAt, ...row }: Row): PastEvent {
  if (!body) throw new ErasedContent();
  return {
    ...row,
    body,
    event: parseJson(body) as HearsayEvent,
    place: BigInt(place),
    receivedAt: receivedAt.getTime(),
  };
}

/** A task's events up to its `head`, as the rules take them, a few at a time. Throws `ErasedContent` for one with no body. */
export async function* eventsInJudgingOrder(
  sql: Sql,
  projectId: number,
  task: Omit<PastTask, 'number'>,
): AsyncGenerator<PastEvent> {
  const read = (query: Pick<EntryQuery, 'cursor' | 'type'>): Promise<Page<Row>> =>
    pageInTaskOrder<Row>(sql, SOURCE, { projectId, task: task.id }, { ...query, limit: EVENTS_A_READ });
  const eventsOf = ({ items }: Page<Row>): PastEvent[] => items.filter(({ seq }) => seq <= task.head).map(toPastEvent);
  async function* from(first: Page<Row>, type?: 'task'): AsyncGenerator<PastEvent> {
    for (let page = first; ; page = await read({ cursor: page.next, type })) {
      yield* eventsOf(page);
      if (page.next === null) return;
    }
  }

  const first = await read({});
  if (task.mode === 'guarded') return yield* from(first);
  if (first.next === null) return yield* inJudgingOrder(eventsOf(first));
  yield* from(await read({ type: 'task' }), 'task');
  for await (const logged of from(first)) if (logged.event.type !== 'task') yield logged;
}
