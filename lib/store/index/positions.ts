// The index knows an event only by its position in the project's log. These fragments go between the two, in project `$1`.
import { rowWithKey } from '../sql.ts';

/** A row's ordinal is its event's position times this, plus its place among that event's rows. */
export const ROWS_AN_EVENT = 65_536;

/** An expression for the position of a task's entry: null if it has none yet. */
export function positionOf(task: string, seq: string): string {
  return `(SELECT start + ${seq} - first_seq FROM (
    SELECT * FROM segments WHERE (project_id, task, first_seq) <= ($1, ${task}, ${seq})
    ORDER BY project_id DESC, task DESC, first_seq DESC LIMIT 1
  ) AS segment WHERE segment.project_id = $1 AND segment.task = ${task} AND ${seq} < first_seq + count)`;
}

/** A `FROM` item, `entry (task, seq)`: where a position lies in its task. */
export function entryAt(position: string): string {
  return `LATERAL (
    SELECT task, (first_seq + ${position} - start)::int AS seq FROM segments
    WHERE project_id = $1 AND start <= ${position} ORDER BY start DESC LIMIT 1
  ) AS entry`;
}

/** `FROM` items that end with `events`: the event of the row with this ordinal, unless it has been withdrawn. */
export function eventOfRow(ordinal: string): string {
  const key = { project_id: '$1', task: 'entry.task', seq: 'entry.seq' };
  return `${entryAt(`${ordinal} / ${ROWS_AN_EVENT}`)}, ${rowWithKey('events', key)}`;
}
