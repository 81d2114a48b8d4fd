import type { Sql } from '../sql.ts';
import { decodeGaps, inOrder, markerOf } from './pages.ts';
import { SHARDS } from './runs.ts';

/** Ascending positions. None is missing from `floor` up, and nothing is known of what lies below it. */
export type Stretch = { positions: number[]; floor: number };

/** For each term, its latest positions below `before`: what one page of each run holds. */
async function readStretches(sql: Sql, projectId: number, terms: number[], before: number): Promise<Stretch[]> {
  const { rows } = await sql.query<{ sought: number; floor: number; low: number; gaps: Buffer }>(
    `SELECT sought, CASE WHEN term = sought THEN position ELSE 0 END::float8 AS floor, low::float8,
            substring(rest FOR position('\\x00'::bytea IN rest) - 1) AS gaps
     FROM unnest($2::int[], $3::bytea[]) AS wanted (sought, marker), LATERAL (
       SELECT id, low FROM search_runs WHERE project_id = $1 AND shard = sought % ${SHARDS} AND low < $4 OFFSET 0
     ) AS run, LATERAL (
       SELECT term, position, substring(postings FROM nullif(position(marker IN postings), 0) + length(marker)) AS rest
       FROM search_pages WHERE run_id = run.id AND (term, position) < (sought, $4::int8) AND term <= sought
       ORDER BY term DESC, position DESC LIMIT 1
     ) AS page WHERE rest IS NOT NULL`,
    [projectId, terms, terms.map(markerOf), before],
  );
  return terms.map((term) => {
    const pages = rows.filter(({ sought }) => sought === term).sort((one, other) => one.low - other.low);
    const floor = Math.max(0, ...pages.map((page) => page.floor));
    const found: number[] = [];
    for (const { gaps, low } of pages) decodeGaps(gaps, low, found);
    return { positions: inOrder(found.filter((position) => position >= floor && position < before)), floor };
  });
}

/**
 * Positions below `before` that may have all the terms and, if it is given, are `among` those. The rarest term leads,
 * since its pages reach furthest back, and the others strike out what they can.
 */
export async function findCandidates(
  sql: Sql,
  projectId: number,
  terms: number[],
  before: number,
  among?: Stretch,
): Promise<Stretch> {
  const stretches = await readStretches(sql, projectId, terms, before);
  if (among) stretches.push({ ...among, positions: among.positions.filter((position) => position < before) });
  const [lead = { positions: [], floor: 0 }, ...others] = stretches.sort(
    (one, other) => one.floor - other.floor || one.positions.length - other.positions.length,
  );
  let { positions } = lead;
  for (const other of others) {
    const present = new Set(other.positions);
    positions = positions.filter((position) => position < other.floor || present.has(position));
  }
  return { positions, floor: lead.floor };
}
