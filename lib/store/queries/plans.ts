import type { Decision } from '../../protocol/decision.ts';
import { parseStoredJson } from '../../protocol/json-value.ts';
import type { Page, PageQuery, Plan, PlanChange } from '../../protocol/views.ts';
import { LATEST_DECISION } from '../log.ts';
import { rowWithKey, type Sql } from '../sql.ts';
import { mapPage } from './cursor.ts';
import { findPlace, pageInTaskOrder, type TaskKey } from './task-order.ts';

/** A `FROM` item: the plan changes, each with its event's latest decision. */
const DECIDED = `(
  SELECT changes.*, ${LATEST_DECISION} AS decision
  FROM plan_changes AS changes, ${rowWithKey('events', { project_id: 'changes.project_id', task: 'changes.task', seq: 'changes.seq' })}
) AS plan_changes`;

export async function listPlanChanges(sql: Sql, key: TaskKey, query: PageQuery): Promise<Page<PlanChange>> {
  const source = {
    table: 'plan_changes',
    from: DECIDED,
    columns: 'by, at, decision',
    bytes: 'octet_length(decision)',
  } as const;
  const page = await pageInTaskOrder<{ by: string; at: Date; decision: string }>(sql, source, key, query);
  return mapPage(page, ({ by, at, decision }) => {
    const { id, verdict, reason, applied = false, diff = [], causes = [] } = parseStoredJson<Decision>(decision);
    return { id, by, at: at.toISOString(), applied, verdict, reason, diff, causes };
  });
}

/** The plan as it stands, or as it stood just after the event `at`. */
export async function readPlan(sql: Sql, key: TaskKey, at?: string): Promise<Plan> {
  const place = at === undefined ? [] : await findPlace(sql, key, at);
  const { rows } = await sql.query<{ steps: string; decision: string }>(
    `SELECT steps, decision FROM ${DECIDED}
     WHERE project_id = $1 AND task = $2 AND steps IS NOT NULL ${at === undefined ? '' : 'AND (place, seq) <= ($3, $4)'}
     ORDER BY place DESC, seq DESC LIMIT 1`,
    [key.projectId, key.task, ...place],
  );
  const [row] = rows;
  return row
    ? { steps: parseStoredJson(row.steps), change: parseStoredJson<Decision>(row.decision).id }
    : { steps: [], change: null };
}
