import { binderOf } from '../sql.ts';
import { classCondition, END_OF_TIME, type RowFilter } from './classes.ts';
import { ROWS_AN_EVENT } from './positions.ts';

/**
 * `FROM` and `WHERE` for the rows of one task that pass, as `found` and `class`, in project `$1`. No class knows its
 * tasks, so this goes through the task's segments of the log: the cost follows the task's length, not the project's.
 */
export function rowsOfTask(filter: RowFilter, values: unknown[]): string {
  const { task, from = -END_OF_TIME, to = END_OF_TIME } = filter;
  const bind = binderOf(values);
  return `FROM (SELECT start, start + count AS stop FROM segments WHERE project_id = $1 AND task = ${bind(task)}) AS segment,
    LATERAL (
      SELECT * FROM index_rows
      WHERE project_id = $1 AND ordinal >= start * ${ROWS_AN_EVENT} AND ordinal < stop * ${ROWS_AN_EVENT} OFFSET 0
    ) AS found,
    LATERAL (SELECT * FROM index_classes WHERE id = class_id LIMIT 1) AS class
    WHERE at >= ${bind(from)} AND at < ${bind(to)} AND ${classCondition(filter, values)}`;
}
