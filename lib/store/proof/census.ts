// Counts every row of a stretch of tasks in one snapshot. A row that no entry in the tree accounts for shows up here.
import type { Sql } from '../sql.ts';
import { DERIVED_TABLES } from '../task-write.ts';

const TASKS_A_STEP = 100;
const ENTRIES_A_STEP = 2000;

/** The tasks whose ids are from `from`, and before `to` unless it is null. */
export type Stretch = { from: string; to: string | null };

export type TaskCensus = {
  id: string;
  /** Null if the task has no row in `tasks`. */
  task: {
    version: number;
    head: number;
    sequencedHead: number;
    unsequenced: boolean;
  } | null;
  /** By table. */
  rows: Record<string, number>;
  /** How many of its entries have a position, how many of those are in the tree, and whether any is past the log's end. */
  placed: number;
  covered: number;
  strays: boolean;
};

async function endOfStretch(sql: Sql, projectId: number, from: string): Promise<string | null> {
  const { rows } = await sql.query<{ id: string }>(
    `SELECT id FROM (
       SELECT id, row_number() OVER (ORDER BY id) AS tasks, sum(head) OVER (ORDER BY id) AS entries
       FROM (SELECT id, head FROM tasks WHERE project_id = $1 AND id >= $2 ORDER BY id LIMIT ${TASKS_A_STEP + 1}) AS next
     ) AS summed WHERE tasks > ${TASKS_A_STEP} OR (tasks > 1 AND entries > ${ENTRIES_A_STEP}) ORDER BY id LIMIT 1`,
    [projectId, from],
  );
  return rows[0]?.id ?? null;
}

/** No id holds a NUL, so none lies between these two. */
export const stretchOf = (id: string): Stretch => ({ from: id, to: `${id}\x01` });

/** The stretches cover every possible id between them, so that rows of a task which is not listed fall in one too. */
export async function* stretchesOf(sql: Sql, projectId: number): AsyncGenerator<Stretch> {
  for (let from: string | null = ''; from !== null; ) {
    const to = await endOfStretch(sql, projectId, from);
    yield { from, to };
    from = to;
  }
}

const within = (column: string): string =>
  `project_id = $1 AND ${column} >= $2 AND ($3::text IS NULL OR ${column} < $3)`;

const COUNTS = ['events', 'later_decisions', 'withdrawn_events', ...DERIVED_TABLES.map(({ name }) => name)].map(
  (table) => `SELECT task, '${table}' AS source, count(*) FROM ${table} WHERE ${within('task')} GROUP BY task`,
);

const CENSUS = `
  WITH counted AS (
    SELECT task AS id, json_object_agg(source, count) AS rows FROM (${COUNTS.join(' UNION ALL ')}) AS each GROUP BY task
  ), placed AS (
    SELECT task AS id, sum(count) AS placed, sum(greatest(0, least(count, $4::int8 - start))) AS covered,
           bool_or(count < 1 OR start + count > (SELECT coalesce(max(size), 0) FROM project_logs WHERE project_id = $1)) AS strays
    FROM segments WHERE ${within('task')} AND task <> '' GROUP BY task
  ), listed AS (
    SELECT id, json_build_object(
      'version', version, 'head', head, 'sequencedHead', sequenced_head, 'unsequenced', unsequenced
    ) AS task FROM tasks WHERE ${within('id')}
  )
  SELECT id, task, coalesce(rows, '{}') AS rows, coalesce(placed, 0)::float8 AS placed,
         coalesce(covered, 0)::float8 AS covered, coalesce(strays, false) AS strays
  FROM listed FULL JOIN counted USING (id) FULL JOIN placed USING (id) ORDER BY id`;

export async function takeCensus(
  sql: Sql,
  projectId: number,
  { from, to }: Stretch,
  treeSize: number,
): Promise<TaskCensus[]> {
  return (await sql.query<TaskCensus>(CENSUS, [projectId, from, to, treeSize])).rows;
}

/** `covered` is how many administration entries are in the tree. */
export async function countAdministration(
  sql: Sql,
  projectId: number,
  treeSize: number,
): Promise<{ rows: number; version: number; covered: number; tasks: number }> {
  const { rows } = await sql.query(
    `SELECT settings_version AS version, (SELECT count(*)::int FROM settings WHERE project_id = $1) AS rows,
            (SELECT coalesce(sum(greatest(0, least(count, $2::int8 - start))), 0)::float8 FROM segments WHERE project_id = $1 AND task = '') AS covered,
            (SELECT coalesce(max(tasks), 0)::float8 FROM project_logs WHERE project_id = $1) AS tasks
     FROM projects WHERE id = $1`,
    [projectId, treeSize],
  );
  return rows[0];
}
