import { entryAt } from '../index/positions.ts';
import { int8Array } from '../index/write-rows.ts';
import type { Sql } from '../sql.ts';
import { findCandidates } from './candidates.ts';
import { trigramsToSeek } from './terms.ts';

const FEW_TASKS = 500;
const MOST_ROUNDS = 4;

/** The tasks whose id or goal may hold `part`, or nothing if they are many: then a list soon finds a page of them itself. */
export async function tasksIfFew(sql: Sql, projectId: number, part: string): Promise<string[] | undefined> {
  const terms = trigramsToSeek(part);
  if (terms.length === 0) return undefined;
  const found: number[] = [];
  let before = Number.MAX_SAFE_INTEGER;
  for (let round = 0; before > 0; round++) {
    if (round === MOST_ROUNDS) return undefined;
    const { positions, floor } = await findCandidates(sql, projectId, terms, before);
    if (found.length + positions.length > FEW_TASKS) return undefined;
    found.push(...positions);
    before = floor;
  }
  if (found.length === 0) return [];
  const { rows } = await sql.query<{ task: string }>(
    `SELECT DISTINCT task FROM unnest($2::int8[]) AS position, ${entryAt('position')}`,
    [projectId, int8Array(found)],
  );
  return rows.map(({ task }) => task);
}
