import type { Sql } from './sql.ts';

/** A sample is drawn from this many, so that rows whose work keeps failing cannot fill every round. */
const BACKLOG_WINDOW = 5000;

/** For each project that has any: some of its tasks or traces that have a backlog. */
export async function sampleBacklog(
  sql: Sql,
  table: 'tasks' | 'traces',
  limit: number,
): Promise<{ projectId: number; ids: string[] }[]> {
  const { rows } = await sql.query(
    `SELECT id AS "projectId", ids FROM projects, LATERAL (
       SELECT ARRAY(
         SELECT id FROM (SELECT id FROM ${table} WHERE project_id = projects.id AND backlog > 0 ORDER BY id LIMIT $2) AS first
         ORDER BY random() LIMIT $1
       ) AS ids OFFSET 0
     ) AS waiting WHERE cardinality(ids) > 0`,
    [limit, BACKLOG_WINDOW],
  );
  return rows;
}
