import { addToGroup } from '../../protocol/groups.ts';
import type { RowClass } from '../index/classify.ts';
import { ROWS_AN_EVENT } from '../index/positions.ts';
import type { Sql } from '../sql.ts';

export type IndexRow = RowClass & { at: number };

/** The index's rows for the entries from `from` up to `to`, by position. */
export async function readIndexRows(
  sql: Sql,
  projectId: number,
  from: number,
  to: number,
): Promise<Map<number, IndexRow[]>> {
  const { rows } = await sql.query<IndexRow & { position: number }>(
    `SELECT (ordinal / ${ROWS_AN_EVENT})::float8 AS position, at::float8, kind, agent, counterpart, facets
     FROM index_rows LEFT JOIN LATERAL (
       SELECT kind, agent, counterpart, facets FROM index_classes WHERE id = class_id AND project_id + 0 = $1 LIMIT 1
     ) AS class ON true
     WHERE project_id = $1 AND ordinal >= $2::int8 * ${ROWS_AN_EVENT} AND ordinal < $3::int8 * ${ROWS_AN_EVENT} ORDER BY ordinal`,
    [projectId, from, to],
  );
  const found = new Map<number, IndexRow[]>();
  for (const { position, ...row } of rows) addToGroup(found, position, row);
  return found;
}
