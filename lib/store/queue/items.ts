// The queue's reads. Each walks a bounded stretch of an index, however long the queue is.
import type { Mode } from '../../protocol/events.ts';
import type { Count, QueueItemQuery, QueueQuery } from '../../protocol/queue.ts';
import type { Page } from '../../protocol/views.ts';
import { decodeCursor, encodeCursor, toPage } from '../queries/cursor.ts';
import { requestCursorSchema, type StoredRequest, toStoredRequest } from '../queries/requests.ts';
import { rowWithKey, type Sql } from '../sql.ts';

export type QueuedRequest = StoredRequest & { queuedAt: number };
export type StoredGroup = Count & { oldest: QueuedRequest };

/** A request's place in the queue, and what finds its row. */
type Place = { task: string; id: string; queuedAt: Date };

const MOST_COUNTED = 100;
/** Up to this many peers, the groups come from one seek a peer. */
const FEW_PEERS = 100;
/** With more peers, a page looks through this many requests for those that are their peer's oldest. */
const MOST_SCANNED = 1000;

const END_OF_TIME = new Date(8e15);

/** A pending claim joins the queue when its time comes. An observed task's times are its sender's, and may be any. */
export function horizonOf(mode: Mode): Date {
  return mode === 'guarded' ? new Date() : END_OF_TIME;
}

const WAITING = 'project_id = $1 AND mode = $2 AND queued_at <= $3';
const PLACE = 'task, id, queued_at AS "queuedAt"';

const keyOf = ({ queuedAt, id }: { queuedAt: Date | number; id: string }): [number, string] => [Number(queuedAt), id];

/** The parameters $4 and $5 of `(queued_at, id) > ($4, $5)`. */
function after(cursor: string | undefined): [Date | string, string] {
  const key = decodeCursor(requestCursorSchema, cursor);
  return key ? [new Date(key[0]), key[1]] : ['-infinity', ''];
}

const toQueued = (row: Parameters<typeof toStoredRequest>[0] & Place): QueuedRequest => ({
  ...toStoredRequest(row),
  queuedAt: row.queuedAt.getTime(),
});

/** Oldest first. */
export async function listQueued(sql: Sql, projectId: number, query: QueueItemQuery): Promise<Page<QueuedRequest>> {
  const { mode, peer, limit, cursor } = query;
  const { rows } = await sql.query(
    `SELECT ${PLACE}, mode, fact FROM requests
     WHERE ${WAITING} AND (queued_at, id) > ($4, $5) AND ($6::text IS NULL OR peer = $6) ORDER BY queued_at, id LIMIT $7`,
    [projectId, mode, horizonOf(mode), ...after(cursor), peer ?? null, limit + 1],
  );
  return toPage(rows.map(toQueued), limit, keyOf);
}

/** Each peer's oldest request, by skipping from peer to peer. Undefined if there are too many peers for that. */
async function oldestByPeer(sql: Sql, values: unknown[], limit: number): Promise<Page<Place> | undefined> {
  const firstOf = (peers: string): string => `SELECT peer, task, id, queued_at FROM requests
    WHERE project_id = $1 AND mode = $2 AND queued_at IS NOT NULL AND ${peers} ORDER BY peer, queued_at, id LIMIT 1`;
  const { rows } = await sql.query<Place & { wanted: boolean }>(
    `WITH RECURSIVE firsts AS (
       (${firstOf('true')}) UNION ALL SELECT next.* FROM firsts, LATERAL (${firstOf('peer > firsts.peer')}) AS next
     )
     SELECT ${PLACE}, queued_at <= $3 AND (queued_at, id) > ($4, $5) AS wanted
     FROM (SELECT * FROM firsts LIMIT ${FEW_PEERS + 1}) AS found ORDER BY queued_at, id`,
    values,
  );
  const wanted = rows.filter((row) => row.wanted);
  return rows.length > FEW_PEERS ? undefined : toPage(wanted, limit, keyOf);
}

/** The same by walking the queue. Behind one very noisy peer a page can come short, with a `next` all the same. */
async function oldestByScan(sql: Sql, values: unknown[], limit: number): Promise<Page<Place>> {
  const { rows } = await sql.query<Place & { isOldest: boolean }>(
    `SELECT * FROM (
       SELECT ${PLACE}, position, id = (
         SELECT id FROM requests WHERE ${WAITING} AND peer = scanned.peer ORDER BY queued_at, id LIMIT 1
       ) AS "isOldest"
       FROM (
         SELECT peer, task, id, queued_at, row_number() OVER (ORDER BY queued_at, id ROWS UNBOUNDED PRECEDING) AS position
         FROM requests WHERE ${WAITING} AND (queued_at, id) > ($4, $5) ORDER BY queued_at, id LIMIT ${MOST_SCANNED}
       ) AS scanned
     ) AS marked WHERE "isOldest" OR position = ${MOST_SCANNED} ORDER BY "queuedAt", id LIMIT $6`,
    [...values, limit + 1],
  );
  const oldest = rows.filter(({ isOldest }) => isOldest);
  const page = toPage(oldest, limit, keyOf);
  const last = rows.at(-1) as (Place & { position?: string }) | undefined;
  const wasCutShort = !page.next && Number(last?.position) === MOST_SCANNED;
  return last && wasCutShort ? { ...page, next: encodeCursor(keyOf(last)) } : page;
}

/** One group a peer, in the order of their oldest requests. */
export async function listGroups(sql: Sql, projectId: number, query: QueueQuery): Promise<Page<StoredGroup>> {
  const { mode, limit, cursor } = query;
  const scope = [projectId, mode, horizonOf(mode)];
  const values = [...scope, ...after(cursor)];
  const { items, next } = (await oldestByPeer(sql, values, limit)) ?? (await oldestByScan(sql, values, limit));
  const { rows } = await sql.query(
    `SELECT ${PLACE}, mode, fact, (
       SELECT count(*)::int FROM (
         SELECT FROM requests AS others WHERE ${WAITING} AND peer = requests.peer ORDER BY queued_at, id LIMIT ${MOST_COUNTED + 1}
       ) AS counted
     ) AS count
     FROM unnest($4::text[], $5::text[]) AS wanted (wanted_task, wanted_id),
       ${rowWithKey('requests', { project_id: '$1', task: 'wanted_task', id: 'wanted_id' })}
     WHERE queued_at IS NOT NULL ORDER BY queued_at, id`,
    [...scope, items.map(({ task }) => task), items.map(({ id }) => id)],
  );
  const toGroup = (row: (typeof rows)[number]): StoredGroup => ({
    count: Math.min(row.count, MOST_COUNTED),
    more: row.count > MOST_COUNTED,
    oldest: toQueued(row),
  });
  return { items: rows.map(toGroup), next };
}
