// Erased events cannot be judged again, so a task with an erasure is derived from a baseline: what the rules had made of
// it by then, less the erased words. The erasure's entry in the log holds its hash, so the tree vouches for it.
import { createHash } from 'node:crypto';
import type { Fact, FactKey } from '../../guard/state.ts';
import { Breach } from '../../proof/breach.ts';
import { ERASURE } from '../../proof/erasure.ts';
import type { Sql } from '../sql.ts';
import type { PlanChangeRow } from '../task-write.ts';
import type { Tally } from '../tasks.ts';

/** It stands for the task's entries up to `head`, of which `events` are events. */
export type Baseline = {
  head: number;
  events: number;
  tally: Tally;
  lastPlace?: bigint;
  facts: [FactKey, Fact][];
  planChanges: PlanChangeRow[];
};

type Placed<Row> = Omit<Row, 'place'> & { place: string };
type Summary = Pick<Baseline, 'head' | 'events' | 'tally'> & { lastPlace?: string };

/** A part is JSON Lines: the summary, then the facts, then the plan changes. */
type Line = Summary | [FactKey, Fact] | Placed<PlanChangeRow>;

const PART_LENGTH = 1024 * 1024;

function* partsOf({ facts, planChanges, lastPlace, ...rest }: Baseline): Generator<string> {
  const changes = planChanges.map((row) => ({ ...row, place: String(row.place) }));
  let part = JSON.stringify({ ...rest, lastPlace: lastPlace?.toString() } satisfies Line);
  for (const line of [...facts, ...changes] satisfies Line[]) {
    if (part.length >= PART_LENGTH) yield part;
    part = (part.length >= PART_LENGTH ? '' : `${part}\n`) + JSON.stringify(line);
  }
  yield part;
}

/** Replaces the task's baseline. Returns the hash, which must be the first field of the erasure's details. */
export async function writeBaseline(sql: Sql, projectId: number, task: string, baseline: Baseline): Promise<string> {
  await sql.query('DELETE FROM baselines WHERE project_id = $1 AND task = $2', [projectId, task]);
  const hash = createHash('sha256');
  let number = 0;
  for (const part of partsOf(baseline)) {
    hash.update(`${part}\n`);
    const row = [projectId, task, number++, part];
    await sql.query('INSERT INTO baselines (project_id, task, part, body) VALUES ($1, $2, $3, $4)', row);
  }
  return hash.digest('base64');
}

/** For those of the tasks that have a baseline: the hash that the log holds of it. */
export async function readBaselineHashes(sql: Sql, projectId: number, tasks: string[]): Promise<Map<string, string>> {
  const { rows } = await sql.query<{ task: string; hash: string }>(
    `SELECT task, hash FROM unnest($2::text[]) AS task, LATERAL (
       SELECT split_part(value, '"', 4) AS hash FROM settings
       WHERE project_id = $1 AND kind = $3 AND name = task AND value LIKE '{"baseline":%' ORDER BY version + 0 DESC LIMIT 1
     ) AS latest`,
    [projectId, tasks, ERASURE],
  );
  return new Map(rows.map(({ task, hash }) => [task, hash]));
}

/** Throws a `Breach` unless it has that hash. */
export async function readBaseline(sql: Sql, projectId: number, task: string, expected: string): Promise<Baseline> {
  const { rows } = await sql.query<{ body: string }>(
    'SELECT body FROM baselines WHERE project_id = $1 AND task = $2 ORDER BY part',
    [projectId, task],
  );
  const hash = createHash('sha256');
  for (const { body } of rows) hash.update(`${body}\n`);
  if (hash.digest('base64') !== expected)
    throw new Breach(`Task ${JSON.stringify(task)} has another baseline than its erasure left.`);

  const [first, ...lines] = rows.flatMap(({ body }) => body.split('\n').map((line): Line => JSON.parse(line)));
  const { lastPlace, ...summary } = first as Summary;
  return {
    ...summary,
    lastPlace: lastPlace === undefined ? undefined : BigInt(lastPlace),
    facts: lines.filter((line) => Array.isArray(line)),
    planChanges: lines.filter((line) => 'place' in line).map((row) => ({ ...row, place: BigInt(row.place) })),
  };
}
