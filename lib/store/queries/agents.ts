// Sums over the index's classes, whose number follows the pairs of agents that have talked, and not the events.
import { z } from 'zod';
import type { AgentRecord, Influence, InfluenceQuery } from '../../protocol/agent-views.ts';
import { nameSchema } from '../../protocol/fields.ts';
import type { Page } from '../../protocol/views.ts';
import type { Sql } from '../sql.ts';
import { decodeCursor, toPage } from './cursor.ts';

const IS_MESSAGE = "kind = 'message'";
const IS_REACH = "kind = 'reach'";
const settled = (outcome: string): string => `${IS_MESSAGE} AND facets->>'verification' = '${outcome}'`;

const RECORD: Record<keyof AgentRecord, string> = {
  messages: IS_MESSAGE,
  asPrincipal: `${IS_MESSAGE} AND facets->>'trust' = 'principal'`,
  flagged: `${IS_MESSAGE} AND facets->>'verdict' NOT IN ('allow', 'verify')`,
  confirmed: settled('confirmed'),
  refuted: settled('refuted'),
  inconclusive: settled('inconclusive'),
  refused: settled('refused'),
  awaited: settled('awaited'),
  reach: IS_REACH,
  applied: `${IS_REACH} AND facets->>'applied' = 'yes'`,
};

export const EMPTY_RECORD = Object.fromEntries(Object.keys(RECORD).map((name) => [name, 0])) as AgentRecord;

const sumsOf = (conditions: Record<string, string>): string =>
  Object.entries(conditions)
    .map(([name, condition]) => `coalesce(sum(count) FILTER (WHERE ${condition}), 0)::float8 AS "${name}"`)
    .join(', ');

export type Activity = { seenAt: number; record: AgentRecord };

/** Of every agent that has acted or been written to, or of one. */
export async function readActivity(sql: Sql, projectId: number, agent?: string): Promise<Map<string, Activity>> {
  const { rows } = await sql.query<AgentRecord & { id: string; seenAt: number }>(
    `SELECT id, (max(last_at) FILTER (WHERE kind <> 'reach'))::float8 AS "seenAt", ${sumsOf(RECORD)} FROM (
       SELECT agent AS id, kind, facets, count, last_at FROM index_classes
       WHERE project_id = $1 AND kind IN ('message', 'plan', 'act', 'reach') AND ($2::text IS NULL OR agent = $2)
       UNION ALL
       SELECT counterpart, 'received', NULL, 0, max(last_at) FROM index_classes
       WHERE project_id = $1 AND ${IS_MESSAGE} AND ($2::text IS NULL OR counterpart = $2) GROUP BY counterpart
     ) AS classes GROUP BY id`,
    [projectId, agent],
  );
  return new Map(rows.map(({ id, seenAt, ...record }) => [id, { seenAt, record }]));
}

type Edge = Omit<Influence, 'quarantined'>;

const EDGE = {
  messages: IS_MESSAGE,
  refuted: RECORD.refuted,
  reach: IS_REACH,
  relayed: `${IS_REACH} AND facets->>'via' = 'relay'`,
};
const cursorSchema = z.tuple([z.int(), z.int(), nameSchema, nameSchema]);

export async function listEdges(sql: Sql, projectId: number, query: InfluenceQuery): Promise<Page<Edge>> {
  const [first, second] = query.by === 'reach' ? (['reach', 'messages'] as const) : (['messages', 'reach'] as const);
  const cursor = decodeCursor(cursorSchema, query.cursor);
  const key = `-${first}, -${second}, "from", "to"`;
  const { rows } = await sql.query<Edge>(
    `SELECT * FROM (
       SELECT agent AS "from", counterpart AS "to", ${sumsOf(EDGE)} FROM index_classes
       WHERE project_id = $1 AND kind IN ('message', 'reach') AND agent <> counterpart
         AND ($2::text IS NULL OR $2 IN (agent, counterpart))
       GROUP BY agent, counterpart
     ) AS edges ${cursor ? `WHERE (${key}) > (-$4::float8, -$5::float8, $6, $7)` : ''} ORDER BY ${key} LIMIT $3`,
    [projectId, query.agent, query.limit + 1, ...(cursor ?? [])],
  );
  return toPage(rows, query.limit, (edge) => [edge[first], edge[second], edge.from, edge.to]);
}
