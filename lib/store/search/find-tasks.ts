import type { Sql } from '../sql.ts';
import { findCandidates } from './candidates.ts';
import { trigramsToSeek } from './terms.ts';

const FEW_TASKS = 500;
const MOST_ROUNDS = 4;

/**
 * A position in each task whose id or goal may hold `part`. Undefined if they are many: a list then soon finds a page of
 * them by itself.
 */
export async function findFewTasks(sql: Sql, projectId: number, part: string): Promise<number[] | undefined> {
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
  return found;
}
