// A filter as one more term of a search: the positions whose rows pass it.
import { classCondition, END_OF_TIME, type RowFilter } from '../index/classes.ts';
import { ROWS_AN_EVENT } from '../index/positions.ts';
import { rowsOfTask } from '../index/task-rows.ts';
import type { Sql } from '../sql.ts';
import type { Stretch } from './candidates.ts';

const FEW_ROWS = 1000;
const POSITIONS_A_SCAN = 50_000;

const boundsOf = ({ from = -END_OF_TIME, to = END_OF_TIME }: RowFilter): number[] => [from, to];

export function isNarrowed({ kind: _, facets = {}, ...rest }: RowFilter): boolean {
  return Object.values({ ...rest, ...facets }).some((value) => value !== undefined);
}

/** All that pass, if they are few or of one task. */
export async function allPassing(sql: Sql, projectId: number, filter: RowFilter): Promise<Stretch | undefined> {
  if (filter.task !== undefined) {
    const values: unknown[] = [projectId];
    const { rows } = await sql.query<{ position: number }>(
      `SELECT (ordinal / ${ROWS_AN_EVENT})::float8 AS position ${rowsOfTask(filter, values)} ORDER BY ordinal`,
      values,
    );
    return { positions: rows.map(({ position }) => position), floor: 0 };
  }
  const values: unknown[] = [projectId, ...boundsOf(filter)];
  const { rows } = await sql.query<{ positions: number[] | null }>(
    `SELECT CASE WHEN count(*) <= ${FEW_ROWS} THEN coalesce(json_agg(position ORDER BY position), '[]') END AS positions FROM (
       SELECT ordinal / ${ROWS_AN_EVENT} AS position FROM index_classes AS class,
       LATERAL (SELECT ordinal FROM index_rows WHERE class_id = class.id AND at >= $2 AND at < $3 ORDER BY at OFFSET 0) AS found
       WHERE ${classCondition(filter, values)} LIMIT ${FEW_ROWS + 1}
     ) AS passing`,
    values,
  );
  return rows[0]?.positions ? { positions: rows[0].positions, floor: 0 } : undefined;
}

/** The latest `limit` that pass below `before`, from a bounded scan. */
export async function latestPassing(
  sql: Sql,
  projectId: number,
  filter: RowFilter,
  before: number,
  limit: number,
): Promise<Stretch> {
  const low = Math.max(before - POSITIONS_A_SCAN, 0);
  const values: unknown[] = [projectId, ...boundsOf(filter), low * ROWS_AN_EVENT, before * ROWS_AN_EVENT, limit];
  const { rows } = await sql.query<{ position: number }>(
    `SELECT (ordinal / ${ROWS_AN_EVENT})::float8 AS position FROM (
       SELECT * FROM index_rows WHERE project_id = $1 AND ordinal >= $4 AND ordinal < $5 ORDER BY ordinal DESC OFFSET 0
     ) AS scanned
     WHERE at >= $2 AND at < $3 AND (class_id IN (SELECT id FROM index_classes AS class WHERE ${classCondition(filter, values)})) IS TRUE
     ORDER BY ordinal DESC LIMIT $6`,
    values,
  );
  const positions = rows.map(({ position }) => position).reverse();
  return { positions, floor: positions.length === limit ? (positions[0] as number) : low };
}
