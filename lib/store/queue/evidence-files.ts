import type { Actor } from '../../protocol/review.ts';
import type { Sql } from '../sql.ts';

export type FileKey = { projectId: number; task: string; sha256: string };

const IS_FILE = 'project_id = $1 AND task = $2 AND sha256 = $3';

/** Stores nothing if the task has those bytes already, or has `most` files. */
export async function addFile(
  sql: Sql,
  { projectId, task, sha256 }: FileKey,
  { name, body, by }: { name: string; body: Buffer; by: Actor },
  most: number,
): Promise<void> {
  await sql.query(
    `INSERT INTO evidence_files (project_id, task, sha256, name, body, actor) SELECT $1, $2, $3, $4, $5, $6
     WHERE (SELECT count(*) FROM evidence_files WHERE project_id = $1 AND task = $2) < $7 ON CONFLICT DO NOTHING`,
    [projectId, task, sha256, JSON.stringify(name), body, JSON.stringify(by), most],
  );
}

export async function findFileName(sql: Sql, { projectId, task, sha256 }: FileKey): Promise<string | undefined> {
  const { rows } = await sql.query(`SELECT name FROM evidence_files WHERE ${IS_FILE}`, [projectId, task, sha256]);
  return rows.map(({ name }) => JSON.parse(name))[0];
}

export async function readFile(
  sql: Sql,
  { projectId, task, sha256 }: FileKey,
): Promise<{ name: string; body: Buffer<ArrayBuffer> } | undefined> {
  const { rows } = await sql.query(`SELECT name, body FROM evidence_files WHERE ${IS_FILE}`, [projectId, task, sha256]);
  return rows.map(({ name, body }) => ({ name: JSON.parse(name), body }))[0];
}
