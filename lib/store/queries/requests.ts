import { z } from 'zod';
import type { RequestFact } from '../../guard/facts.ts';
import { REQUEST_STATES } from '../../protocol/decision.ts';
import type { Mode } from '../../protocol/events.ts';
import type { Page, RequestQuery } from '../../protocol/views.ts';
import type { Database } from '../database/open.ts';
import { binderOf, rowWithKey } from '../sql.ts';
import { decodeCursor, toPage } from './cursor.ts';
import type { Scope } from './tasks.ts';

export type StoredRequest = RequestFact & { task: string; mode: Mode };

type Row = { task: string; mode: string; fact: string };

export const requestCursorSchema = z.tuple([z.int().min(-8e13).max(8e15), z.hex()]);

export function toStoredRequest({ task, mode, fact }: Row): StoredRequest {
  return { ...JSON.parse(fact), task, mode };
}

export async function listRequests(
  { pool }: Database,
  { projectId, agent }: Scope,
  query: RequestQuery,
): Promise<Page<StoredRequest>> {
  const { task, state = REQUEST_STATES, order, limit } = query;
  const cursor = decodeCursor(requestCursorSchema, query.cursor);
  const values: unknown[] = [projectId, [...new Set(state)], limit + 1];
  const bind = binderOf(values);
  const conditions = [
    'project_id = $1 AND state = wanted',
    task !== undefined && `task = ${bind(task)}`,
    cursor && `(since, id) ${order === 'asc' ? '>' : '<'} (${bind(new Date(cursor[0]))}, ${bind(cursor[1])})`,
    agent !== undefined &&
      `(SELECT members ? ${bind(agent)} FROM ${rowWithKey('tasks', { project_id: '$1', id: 'task' })})`,
  ];
  // One short index scan a state, merged, reads no more however long the queue is.
  const firstRows = `ORDER BY since ${order}, id ${order} LIMIT $3`;
  const { rows } = await pool.query<Row>(
    `SELECT task, mode, fact FROM unnest($2::text[]) AS wanted, LATERAL (
       SELECT * FROM requests WHERE ${conditions.filter(Boolean).join(' AND ')} ${firstRows}
     ) AS found ${firstRows}`,
    values,
  );
  return toPage(rows.map(toStoredRequest), limit, ({ since, id }) => [since, id]);
}

export async function findRequest(
  { prisma }: Database,
  projectId: number,
  id: string,
): Promise<StoredRequest | undefined> {
  const row = await prisma.request.findFirst({ where: { projectId, id } });
  return row ? toStoredRequest(row) : undefined;
}
