import type { Stats } from '../../protocol/views.ts';
import type { Sql } from '../sql.ts';
import type { Scope } from './tasks.ts';

type Counts = Pick<Stats, 'tasks' | 'events' | 'spans' | 'backlog'>;

/** The sequencer's totals, and what the tasks that it has yet to visit add to them. It is exact, and reads no other task. */
const OF_PROJECT = `
  SELECT (coalesce(log.tasks, 0) + since.tasks)::float8 AS tasks, (coalesce(log.events, 0) + since.events)::float8 AS events,
         (SELECT coalesce(sum(spans), 0) FROM span_counts WHERE project_id = $1)::float8 AS spans,
         ((SELECT coalesce(sum(backlog), 0) FROM tasks WHERE project_id = $1 AND backlog > 0)
           + (SELECT coalesce(sum(backlog), 0) FROM traces WHERE project_id = $1 AND backlog > 0))::float8 AS backlog
  FROM (
    SELECT coalesce(sum((events > 0)::int - (sequenced_events > 0)::int), 0) AS tasks, coalesce(sum(events - sequenced_events), 0) AS events
    FROM tasks WHERE project_id = $1 AND unsequenced
  ) AS since LEFT JOIN project_logs AS log ON log.project_id = $1`;

/** An agent key reads no spans, since they can hold the text of a withheld message. */
const OF_AGENT = `
  SELECT count(*)::float8 AS tasks, coalesce(sum(events), 0)::float8 AS events, 0 AS spans, coalesce(sum(backlog), 0)::float8 AS backlog
  FROM tasks WHERE project_id = $1 AND members ? $2`;

export async function readStats(sql: Sql, { projectId, agent }: Scope): Promise<Counts> {
  const { rows } = await (agent === undefined
    ? sql.query(OF_PROJECT, [projectId])
    : sql.query(OF_AGENT, [projectId, agent]));
  return rows[0];
}
