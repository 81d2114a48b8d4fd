import { z } from 'zod';
import type { Counts, Ingestion, InputFault } from '../../protocol/ingestion.ts';
import { RANGES, type Range } from '../../protocol/ingestion-ranges.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { decodeCursor, toPage } from '../queries/cursor.ts';
import type { Sql } from '../sql.ts';

const SOURCES_SHOWN = 200;
const MINUTE_MS = 60_000;
const SUMS = 'sum(stored)::float8 AS stored, sum(duplicates)::float8 AS duplicates, sum(refused)::float8 AS refused';
const NOTHING: Counts = { stored: 0, duplicates: 0, refused: 0 };

export async function readArrivals(sql: Sql, projectId: number, range: Range): Promise<Omit<Ingestion, 'strangers'>> {
  const { length, step } = RANGES[range];
  const width = step * MINUTE_MS;
  const first = Math.floor(Date.now() / width) * width - (length - step) * MINUTE_MS;
  const within = 'FROM arrivals WHERE project_id = $1 AND minutes = $2 AND start >= $3';
  const values = [projectId, step === 1 ? 1 : 60, new Date(first)];
  const { rows: bars } = await sql.query<Counts & { start: Date }>(
    `SELECT date_bin($4 * interval '1 minute', start, $3) AS start, ${SUMS} ${within} GROUP BY 1`,
    [...values, step],
  );
  const { rows: sources } = await sql.query(
    `SELECT channel, sender, source, ${SUMS}, max(last_at) AS "lastAt" ${within}
     GROUP BY 1, 2, 3 ORDER BY "lastAt" DESC, 1, 2, 3 LIMIT ${SOURCES_SHOWN}`,
    values,
  );
  const byStart = new Map(bars.map((bar) => [bar.start.getTime(), bar]));
  const starts = Array.from({ length: length / step }, (_, index) => first + index * width);
  return {
    series: starts.map((start) => ({ ...(byStart.get(start) ?? NOTHING), start: new Date(start).toISOString() })),
    sources: sources.map((source) => ({ ...source, lastAt: source.lastAt.toISOString() })),
  };
}

/** The latest first. A project keeps so few that they need no index. */
export async function listInputFaults(
  sql: Sql,
  projectId: number,
  { cursor, limit }: PageQuery,
): Promise<Page<InputFault>> {
  const [lastAt, id] = decodeCursor(z.tuple([z.iso.datetime(), z.hex()]), cursor) ?? ['infinity', ''];
  const { rows } = await sql.query(
    `SELECT id, channel, sender, source, place AS "where", reason, count::float8, first_at AS "firstAt", last_at AS "lastAt"
     FROM input_faults WHERE project_id = $1 AND (last_at, id) < ($2, $3) ORDER BY last_at DESC, id DESC LIMIT $4`,
    [projectId, lastAt, id, limit + 1],
  );
  const faults = rows.map((row) => ({ ...row, firstAt: row.firstAt.toISOString(), lastAt: row.lastAt.toISOString() }));
  return toPage<InputFault>(faults, limit, (fault) => [fault.lastAt, fault.id]);
}
