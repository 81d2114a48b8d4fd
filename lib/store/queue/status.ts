import type { Mode } from '../../protocol/events.ts';
import type { QueueSize } from '../../protocol/queue.ts';
import type { Sql } from '../sql.ts';
import { horizonOf } from './items.ts';

const MOST_COUNTED = 1000;
const MOST_WATCHED = 100;

export async function readQueueSize(sql: Sql, projectId: number, mode: Mode): Promise<QueueSize> {
  const { rows } = await sql.query(
    `SELECT count(*)::int, min(queued_at) AS oldest FROM (
       SELECT queued_at FROM requests WHERE project_id = $1 AND mode = $2 AND queued_at <= $3
       ORDER BY queued_at LIMIT ${MOST_COUNTED + 1}
     ) AS counted`,
    [projectId, mode, horizonOf(mode)],
  );
  const [{ count, oldest }] = rows;
  return { count: Math.min(count, MOST_COUNTED), more: count > MOST_COUNTED, oldestAt: oldest?.toISOString() ?? null };
}

const endOfQueue = (mode: Mode, horizon: string, order: string): string => `(
  SELECT id || queued_at AS part FROM requests WHERE project_id = $1 AND mode = '${mode}' AND queued_at <= ${horizon}
  ORDER BY queued_at ${order}, id ${order} LIMIT ${MOST_WATCHED}
)`;

const PARTS = [
  ...['ASC', 'DESC'].flatMap((order) => [endOfQueue('guarded', '$2', order), endOfQueue('observed', '$3', order)]),
  `(SELECT request || holder || expires_at FROM assignments WHERE project_id = $1 AND expires_at > $2
    ORDER BY expires_at DESC LIMIT ${MOST_WATCHED})`,
  '(SELECT number::text FROM comments WHERE project_id = $1 ORDER BY comments.number DESC LIMIT 10)',
];

/**
 * A digest of both ends of the queue, with the latest assignments and comments. Reading it costs writers nothing, needs
 * no LISTEN, and also sees what only time changes: a claim that falls due, and an assignment that lapses.
 */
export async function readQueueVersion(sql: Sql, projectId: number): Promise<string> {
  const { rows } = await sql.query(
    `SELECT coalesce(bit_xor(hashtextextended(part, 0)), 0)::text AS version FROM (${PARTS.join(' UNION ')}) AS parts`,
    [projectId, horizonOf('guarded'), horizonOf('observed')],
  );
  return rows[0].version;
}
