// Text that is kept beside a task's log, and is not derived from it.
import { ERASED } from '../../protocol/erased.ts';
import type { ImportReport } from '../../protocol/imports.ts';
import type { CheckResult } from '../../protocol/integrity.ts';
import type { Sql } from '../sql.ts';

/** For each of the tasks that has any: the other tasks that its traces have been in. */
export async function readFormerTasks(sql: Sql, projectId: number, tasks: string[]): Promise<Map<string, string[]>> {
  const { rows } = await sql.query<{ task: string; former: string[] }>(
    `SELECT task, array_agg(DISTINCT former) AS former FROM unnest($2::text[]) AS task, LATERAL (
       SELECT unnest(former_tasks) AS former FROM traces WHERE project_id = $1 AND traces.task = task.task AND NOT erased
     ) AS moved WHERE former <> task GROUP BY task`,
    [projectId, tasks],
  );
  return new Map(rows.map(({ task, former }) => [task, former]));
}

/**
 * Drops the spans of the task's traces, and ends each with an empty chunk: a writer that had not seen the erasure loses
 * that chunk's number, and looks again. Returns the traces, and how many spans they had.
 */
export async function eraseSpans(
  sql: Sql,
  projectId: number,
  task: string,
): Promise<{ traces: Set<string>; spans: number }> {
  const { rows } = await sql.query<{ id: string; spans: number }>(
    `WITH ended AS (
       UPDATE traces SET erased = true, chunks = chunks + 1, backlog = 0, carried = NULL, event_ids = '[]'
       WHERE project_id = $1 AND task = $2 AND NOT erased RETURNING id, chunks, spans
     ), marked AS (
       INSERT INTO span_chunks (project_id, trace, number, received_at, spans, span_ids) SELECT $1, id, chunks, now(), 0, '[]' FROM ended
     ) SELECT id, spans FROM ended`,
    [projectId, task],
  );
  const traces = rows.map(({ id }) => id);
  // A statement of its own, so that it sees the chunks of any writer that the first had to wait for.
  await sql.query('UPDATE span_chunks SET body = NULL WHERE project_id = $1 AND trace = ANY ($2)', [projectId, traces]);
  return { traces: new Set(traces), spans: rows.reduce((total, { spans }) => total + spans, 0) };
}

/** Of the task's evidence files and comments: all, or the files with these hashes and the comments on these requests. */
export async function eraseReviewersText(
  sql: Sql,
  projectId: number,
  task: string,
  only?: { files: string[]; requests: string[] },
): Promise<{ files: number; comments: number }> {
  const from = (table: string, column: string, list: string): string =>
    `DELETE FROM ${table} WHERE project_id = $1 AND task = $2 AND (${list}::text[] IS NULL OR ${column} = ANY (${list})) RETURNING 1`;
  const { rows } = await sql.query(
    `WITH files AS (${from('evidence_files', 'sha256', '$3')}), notes AS (${from('comments', 'request', '$4')})
     SELECT (SELECT count(*)::int FROM files) AS files, (SELECT count(*)::int FROM notes) AS comments`,
    [projectId, task, only?.files, only?.requests],
  );
  return rows[0];
}

/** A report's reasons quote its file. One that lists only the first of its tasks may be of any. */
export async function eraseImportReports(sql: Sql, projectId: number, tasks: string[]): Promise<void> {
  const { rows } = await sql.query<{ id: string; report: string }>(
    `SELECT id, report FROM imports WHERE project_id = $1
       AND (report NOT LIKE '%"skipped":[]%' OR report NOT LIKE '%"notes":[]%' OR report LIKE '%"failure":%')
       AND (report NOT LIKE '%"taskCount":_,%' OR EXISTS (SELECT FROM unnest($2::text[]) AS task WHERE strpos(report, task) > 0))`,
    [projectId, tasks.map((task) => JSON.stringify(task))],
  );
  for (const { id, report: json } of rows) {
    const report: ImportReport = JSON.parse(json);
    if (report.taskCount <= report.tasks.length && !tasks.some((task) => report.tasks.includes(task))) continue;
    const left = JSON.stringify({ ...report, skipped: [], notes: [], failure: report.failure && ERASED });
    await sql.query('UPDATE imports SET report = $3 WHERE project_id = $1 AND id = $2', [projectId, id, left]);
  }
}

/** The reasons for which input was refused can quote it, and name no task. So all go that were last seen by then. */
export async function eraseInputFaults(sql: Sql, projectId: number, until: Date | undefined): Promise<void> {
  await sql.query('DELETE FROM input_faults WHERE project_id = $1 AND last_at <= $2', [projectId, until ?? 'infinity']);
}

/** A failed check names the row that differs, and a fact's key can hold a peer's subject. It stays a failed check. */
export async function eraseCheckFinding(sql: Sql, projectId: number, tasks: string[]): Promise<void> {
  const { rows } = await sql.query('SELECT result FROM integrity_checks WHERE project_id = $1', [projectId]);
  const result: CheckResult | null = JSON.parse(rows[0]?.result ?? 'null');
  const start = tasks.map((task) => `Task ${JSON.stringify(task)} `).find((named) => result?.breach?.startsWith(named));
  if (!start) return;
  const left = JSON.stringify({ ...result, breach: `${start}failed the check. The details have been erased.` });
  await sql.query('UPDATE integrity_checks SET result = $2 WHERE project_id = $1', [projectId, left]);
}
