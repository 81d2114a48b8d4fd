// Postings are written once, as sorted runs, and runs of a size are merged into fewer. The terms are split into shards,
// so that a merge is small however large the log is. A look-up reads one page of each run of one shard.
import { binaryArray, int8Array } from '../binary-array.ts';
import type { Sql } from '../sql.ts';
import { decodePage, encodePages, type Postings, type PostingsPage } from './pages.ts';

export const SHARDS = 64;
const RUNS_A_MERGE = 16;
/** The bounds of the sizes that merge together. A larger run is never merged again. */
const TIER_BYTES = [1024, 16_384, 262_144];
/** Merges that are due wait for the next write once this much has been merged. */
const MERGED_BYTES_A_WRITE = 512 * 1024;

type Run = { shard: number; postings: Postings };

/** Awaited between small steps, so that other work can have the thread. */
type Pause = () => Promise<void> | undefined;

function encodeRun({ shard, postings }: Run): {
  shard: number;
  low: number;
  high: number;
  bytes: number;
  pages: PostingsPage[];
} {
  let [low, high] = [Number.POSITIVE_INFINITY, 0];
  for (const positions of postings.values()) {
    for (const position of positions) {
      if (position < low) low = position;
      if (position > high) high = position;
    }
  }
  const pages = encodePages(postings, low);
  return { shard, low, high, pages, bytes: pages.reduce((total, page) => total + page.postings.length, 0) };
}

async function writeRuns(sql: Sql, projectId: number, all: Run[], pause: Pause): Promise<void> {
  const runs: ReturnType<typeof encodeRun>[] = [];
  for (const run of all) {
    await pause();
    if (run.postings.size > 0) runs.push(encodeRun(run));
  }
  if (runs.length === 0) return;
  const pages = runs.flatMap((run, index) => run.pages.map((page) => ({ ...page, run: index + 1 })));
  await sql.query(
    `WITH new AS MATERIALIZED (
       SELECT nextval('search_runs_id_seq') AS id, * FROM ROWS FROM (json_to_recordset($2) AS (shard int, low int8, high int8, bytes int))
       WITH ORDINALITY
     ), runs AS (INSERT INTO search_runs (project_id, id, shard, low, high, bytes) SELECT $1, id, shard, low, high, bytes FROM new)
     INSERT INTO search_pages (run_id, term, position, postings)
     SELECT (ARRAY(SELECT id FROM new ORDER BY ordinality))[unnest($3::int[])], unnest($4::int[]), unnest($5::int8[]), unnest($6::bytea[])`,
    [
      projectId,
      JSON.stringify(runs, ['shard', 'low', 'high', 'bytes']),
      binaryArray(
        'int4',
        pages.map(({ run }) => run),
      ),
      binaryArray(
        'int4',
        pages.map(({ term }) => term),
      ),
      int8Array(pages.map(({ position }) => position)),
      binaryArray(
        'bytea',
        pages.map(({ postings }) => postings),
      ),
    ],
  );
}

/** The runs' postings, taken together. */
async function readRuns(sql: Sql, ids: string[], pause: Pause): Promise<Postings> {
  const { rows } = await sql.query<{ postings: Buffer }>(
    `SELECT postings FROM unnest($1::int8[]) AS run,
     LATERAL (SELECT postings FROM search_pages WHERE run_id = run ORDER BY term, position OFFSET 0) AS page`,
    [ids],
  );
  const postings: Postings = new Map();
  for (const page of rows) {
    await pause();
    decodePage(page.postings, postings);
  }
  return postings;
}

async function deleteRuns(sql: Sql, projectId: number, ids: string[]): Promise<void> {
  await sql.query(
    `WITH runs AS (DELETE FROM search_runs WHERE project_id = $1 AND id = ANY ($2::int8[]))
     DELETE FROM search_pages WHERE ctid = ANY (ARRAY(
       SELECT page.ctid FROM unnest($2::int8[]) AS run, LATERAL (SELECT ctid FROM search_pages WHERE run_id = run OFFSET 0) AS page
     ))`,
    [projectId, ids],
  );
}

function byShard(postings: Postings): Run[] {
  const runs = Array.from({ length: SHARDS }, (_, shard): Run => ({ shard, postings: new Map() }));
  postings.forEach((positions, term) => {
    runs[term % SHARDS]?.postings.set(term, positions);
  });
  return runs;
}

async function mergeDueRuns(sql: Sql, projectId: number, pause: Pause): Promise<void> {
  const { rows } = await sql.query<{ ids: string[] }>(
    `SELECT ids FROM (
       SELECT array_agg(id ORDER BY low) AS ids, sum(sum(bytes)) OVER (ORDER BY count(*) DESC, sum(bytes) ROWS UNBOUNDED PRECEDING) - sum(bytes) AS earlier
       FROM search_runs WHERE project_id = $1 AND bytes < ${TIER_BYTES.at(-1)}
       GROUP BY shard, width_bucket(bytes, '{${TIER_BYTES}}'::int[]) HAVING count(*) >= ${RUNS_A_MERGE}
     ) AS due WHERE earlier < ${MERGED_BYTES_A_WRITE}`,
    [projectId],
  );
  const ids = rows.flatMap((due) => due.ids);
  if (ids.length === 0) return;
  const merged = byShard(await readRuns(sql, ids, pause));
  await deleteRuns(sql, projectId, ids);
  await writeRuns(sql, projectId, merged, pause);
}

/** Needs the indexer's lock. */
export async function addPostings(sql: Sql, projectId: number, postings: Postings, pause: Pause): Promise<void> {
  if (postings.size === 0) return;
  await writeRuns(sql, projectId, byShard(postings), pause);
  await mergeDueRuns(sql, projectId, pause);
}

/** Rewrites the runs that name any of these positions, one at a time. A term that only they had is gone. Needs the indexer's lock. */
export async function dropPostings(sql: Sql, projectId: number, positions: number[], pause: Pause): Promise<void> {
  const dropped = new Set(positions);
  const { rows } = await sql.query<{ id: string; shard: number }>(
    `SELECT id, shard FROM search_runs WHERE project_id = $1
     AND EXISTS (SELECT FROM unnest($2::int8[]) AS position WHERE position BETWEEN low AND high)`,
    [projectId, int8Array(positions)],
  );
  for (const { id, shard } of rows) {
    const postings = await readRuns(sql, [id], pause);
    const affected = [...postings].filter(([, all]) => all.some((position) => dropped.has(position)));
    if (affected.length === 0) continue;
    for (const [term, all] of affected) {
      const kept = all.filter((position) => !dropped.has(position));
      if (kept.length > 0) postings.set(term, kept);
      else postings.delete(term);
    }
    await deleteRuns(sql, projectId, [id]);
    await writeRuns(sql, projectId, [{ shard, postings }], pause);
  }
}
