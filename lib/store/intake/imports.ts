import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import type { ImportReport, StoredImport } from '../../protocol/imports.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { decodeCursor, toPage } from '../queries/cursor.ts';
import type { Sql } from '../sql.ts';

export type ImportRecord = Omit<StoredImport, 'url'>;

/** An import that has said nothing for this long has lost its process. */
const SILENCE_MS = 10 * 60_000;
const ABANDONED = {
  state: 'failed',
  failure: 'It stopped before the end of the file. Import the file again: nothing is stored twice.',
} as const;
const SELECT = 'SELECT id, sender, started_at, updated_at, report FROM imports WHERE project_id = $1';

type Row = { id: string; sender: string; started_at: Date; updated_at: Date; report: string };

function toRecord({ id, sender, started_at, updated_at, report: json }: Row): ImportRecord {
  const report: ImportReport = JSON.parse(json);
  const isAbandoned = report.state === 'running' && Date.now() - updated_at.getTime() > SILENCE_MS;
  return {
    id,
    ...report,
    ...(isAbandoned && ABANDONED),
    sender,
    startedAt: started_at.toISOString(),
    updatedAt: updated_at.toISOString(),
  };
}

/** Only whoever began an import can change its report. */
export async function saveImport(
  sql: Sql,
  projectId: number,
  { id, senderId, sender }: { id: string; senderId: string; sender: string },
  report: ImportReport,
): Promise<void> {
  const { rowCount } = await sql.query(
    `INSERT INTO imports (project_id, id, sender_id, sender, started_at, updated_at, report) VALUES ($1, $2, $3, $4, now(), now(), $5)
     ON CONFLICT (project_id, id) DO UPDATE SET updated_at = now(), report = $5 WHERE imports.sender_id = $3`,
    [projectId, id, senderId, sender, JSON.stringify(report)],
  );
  if (rowCount === 0) throw new HearsayError('id_conflict', "That id is of another sender's import.", 'id');
}

export async function readImportRecord(sql: Sql, projectId: number, id: string): Promise<ImportRecord> {
  const { rows } = await sql.query<Row>(`${SELECT} AND id = $2`, [projectId, id]);
  if (!rows[0]) throw new HearsayError('not_found', 'There is no such import.');
  return toRecord(rows[0]);
}

export async function listImports(
  sql: Sql,
  projectId: number,
  { cursor, limit }: PageQuery,
): Promise<Page<ImportRecord>> {
  const after = decodeCursor(z.tuple([z.iso.datetime(), z.guid()]), cursor) ?? ['infinity', ''];
  const { rows } = await sql.query<Row>(
    `${SELECT} AND (started_at, id) < ($2, $3) ORDER BY started_at DESC, id DESC LIMIT $4`,
    [projectId, ...after, limit + 1],
  );
  return toPage(rows.map(toRecord), limit, ({ startedAt, id }) => [startedAt, id]);
}
