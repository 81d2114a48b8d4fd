import type { Sql } from '../../store/sql.ts';

/** Changes to who may open a project take turns on its row, which their entry in the log would lock anyway. */
export async function lockProject(sql: Sql, projectId: number): Promise<{ isSide: boolean }> {
  const { rows } = await sql.query('SELECT parent_id FROM projects WHERE id = $1 FOR NO KEY UPDATE', [projectId]);
  return { isSide: rows[0].parent_id !== null };
}
