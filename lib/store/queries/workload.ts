import { horizonOf } from '../queue/items.ts';
import type { Sql } from '../sql.ts';

/** What waits in all projects together. */
export type Workload = {
  backlog: Record<'events' | 'spans', number>;
  /** Log entries that each follower has yet to take in. */
  lag: Record<string, number>;
  queue: Record<'guarded' | 'observed', number>;
  alerts: Record<'undispatched' | 'undelivered', number>;
};

const queued = (mode: string, horizon: string): string => `(
  SELECT coalesce(sum((SELECT count(*) FROM requests WHERE project_id = projects.id AND mode = '${mode}' AND queued_at <= ${horizon})), 0)
  FROM projects)`;

/** Each count reads a partial index, so it costs as much as is waiting, whatever the size of the record. */
const WORKLOAD = `
  WITH log AS (
    SELECT (SELECT coalesce(sum(size - settings_version), 0) FROM project_logs) + (SELECT sum(settings_version) FROM projects)
         + (SELECT coalesce(sum(head - sequenced_head), 0) FROM tasks WHERE unsequenced) AS entries
  )
  SELECT json_build_object(
           'events', (SELECT coalesce(sum(backlog), 0) FROM tasks WHERE backlog > 0),
           'spans', (SELECT coalesce(sum(backlog), 0) FROM traces WHERE backlog > 0)) AS backlog,
         (SELECT json_object_agg(follower, entries - (SELECT coalesce(sum(position), 0) FROM followers WHERE name = follower))
          FROM unnest($1::text[]) AS follower, log) AS lag,
         json_build_object('guarded', ${queued('guarded', '$2')}, 'observed', ${queued('observed', '$3')}) AS queue,
         json_build_object(
           'undispatched', (SELECT count(*) FROM alerts WHERE NOT dispatched),
           'undelivered', (SELECT count(*) FROM alert_deliveries WHERE due_at IS NOT NULL)) AS alerts`;

export async function readWorkload(sql: Sql, followers: string[]): Promise<Workload> {
  return (await sql.query(WORKLOAD, [followers, horizonOf('guarded'), horizonOf('observed')])).rows[0];
}
