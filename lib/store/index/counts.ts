// Counts rows from the roll-ups.
import type { Sql } from '../sql.ts';
import { classCondition, END_OF_TIME, type RowFilter, readClasses } from './classes.ts';
import type { Facets, Kind, RowClass } from './classify.ts';
import { rowsOfTask } from './task-rows.ts';
import { GRAINS } from './write-rows.ts';

/** A `grain` of 0 is shorter than any bucket, and is counted row by row. */
type Period = { grain: number; low: number; high: number };

/** Covers a range exactly, with the longest buckets that fit. */
function periodsOf(low: number, high: number, [grain, ...finer]: readonly number[] = GRAINS): Period[] {
  if (low >= high) return [];
  if (grain === undefined) return [{ grain: 0, low, high }];
  const [first, last] = [Math.ceil(low / grain) * grain, Math.floor(high / grain) * grain];
  if (first >= last) return periodsOf(low, high, finer);
  return [...periodsOf(low, first, finer), { grain, low: first, high: last }, ...periodsOf(last, high, finer)];
}

/** The classes that pass, each with its number of rows in the filter's range. */
export async function countByClass(
  sql: Sql,
  projectId: number,
  filter: RowFilter,
): Promise<(RowClass & { count: number })[]> {
  if (filter.task !== undefined) {
    const values: unknown[] = [projectId];
    const counts = `SELECT kind, agent, counterpart, facets, count(*)::float8 AS count ${rowsOfTask(filter, values)}`;
    return (await sql.query(`${counts} GROUP BY 1, 2, 3, 4`, values)).rows;
  }
  if (filter.from === undefined && filter.to === undefined) return readClasses(sql, projectId, filter);
  const values: unknown[] = [
    projectId,
    JSON.stringify(periodsOf(filter.from ?? -END_OF_TIME, filter.to ?? END_OF_TIME)),
  ];
  const { rows } = await sql.query(
    `SELECT kind, agent, counterpart, facets, (
       SELECT coalesce(sum(CASE grain
         WHEN 0 THEN (SELECT count(*) FROM index_rows WHERE class_id = class.id AND at >= low AND at < high)
         ELSE (SELECT sum(count) FROM index_rollups WHERE class_id = class.id AND grain = part.grain AND bucket >= low AND bucket < high)
       END), 0)::float8 FROM jsonb_to_recordset($2) AS part (grain int, low int8, high int8)
     ) AS count FROM index_classes AS class WHERE ${classCondition(filter, values)}`,
    values,
  );
  return rows.filter(({ count }) => count > 0);
}

export type Buckets = { from: number; to: number; stepMs: number };
export type BucketCount = { kind: Kind; facets: Facets; bucket: number; count: number };

/** `from` and `to` must be multiples of `stepMs`, and that a multiple of the shortest grain. */
export async function countByBucket(
  sql: Sql,
  projectId: number,
  kinds: Kind[],
  { from, to, stepMs }: Buckets,
): Promise<BucketCount[]> {
  const { rows } = await sql.query<BucketCount>(
    `SELECT kind, facets, ((bucket - $3) / $5)::int AS bucket, sum(found.count)::float8 AS count
     FROM index_classes AS class, LATERAL (
       SELECT * FROM index_rollups WHERE class_id = class.id AND grain = $6 AND bucket >= $3 AND bucket < $4 OFFSET 0
     ) AS found
     WHERE project_id = $1 AND kind = ANY ($2) AND last_at >= $3 GROUP BY 1, 2, 3`,
    [projectId, kinds, from, to, stepMs, GRAINS.find((grain) => stepMs % grain === 0)],
  );
  return rows;
}

/** The number of rows of these kinds, and the times of the first and the last. */
export async function readExtent(
  sql: Sql,
  projectId: number,
  kinds: Kind[],
): Promise<{ kind: Kind; count: number; first: number; last: number }[]> {
  const { rows } = await sql.query(
    `SELECT kind, sum(count)::float8 AS count, max(last_at)::float8 AS last,
            min((SELECT at FROM index_rows WHERE class_id = class.id ORDER BY at LIMIT 1))::float8 AS first
     FROM index_classes AS class WHERE project_id = $1 AND kind = ANY ($2) GROUP BY kind`,
    [projectId, kinds],
  );
  return rows;
}
