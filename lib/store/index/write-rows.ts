// Replaces events' rows, and moves the counts of their classes and roll-ups with them.
import { binaryArray, int8Array } from '../binary-array.ts';
import type { Sql } from '../sql.ts';
import type { RowClass } from './classify.ts';
import { ROWS_AN_EVENT } from './positions.ts';

/** The lengths of the roll-ups' buckets in milliseconds, longest first: a day, an hour and five minutes. */
export const GRAINS = [86_400_000, 3_600_000, 300_000] as const;

export type EventRows = { position: number; at: number; classes: RowClass[] };

/** Adds `sign` to the roll-ups for each of `rows (class_id, at)`. */
const rollUp = (rows: string, sign: 1 | -1): string => `
  INSERT INTO index_rollups (class_id, grain, bucket, count)
  SELECT class_id, grain, at - (at % grain + grain) % grain, ${sign} * count(*)
  FROM ${rows}, unnest('{${GRAINS}}'::int[]) AS grain GROUP BY 1, 2, 3
  ON CONFLICT (class_id, grain, bucket) DO UPDATE SET count = index_rollups.count + excluded.count`;

const REMOVE = `
  WITH gone AS (
    DELETE FROM index_rows WHERE ctid = ANY (ARRAY(
      SELECT found.ctid FROM unnest($2::int8[]) AS position, LATERAL (
        SELECT ctid FROM index_rows WHERE project_id = $1
          AND ordinal >= position * ${ROWS_AN_EVENT} AND ordinal < (position + 1) * ${ROWS_AN_EVENT} OFFSET 0
      ) AS found
    )) RETURNING class_id, at
  ), rolled AS (${rollUp('gone', -1)} RETURNING ctid, count)
  SELECT ARRAY(SELECT class_id FROM gone) AS classes, ARRAY(SELECT ctid::text FROM rolled WHERE count = 0) AS emptied`;

const SHRINK_CLASSES = `
  WITH lost AS (SELECT id, count(*) FROM unnest($1::int8[]) AS id GROUP BY id),
  buckets AS (DELETE FROM index_rollups WHERE ctid = ANY ($2::tid[])),
  classes AS (
    DELETE FROM index_classes AS class USING lost WHERE class.id = ANY ($1) AND class.id = lost.id AND class.count = lost.count
  )
  UPDATE index_classes AS class SET count = class.count - lost.count,
    last_at = (SELECT at FROM index_rows WHERE class_id = class.id ORDER BY at DESC LIMIT 1)
  FROM lost WHERE class.id = ANY ($1) AND class.id = lost.id AND class.count > lost.count`;

export async function removeRows(sql: Sql, projectId: number, positions: number[]): Promise<void> {
  if (positions.length === 0) return;
  const { classes, emptied } = (await sql.query(REMOVE, [projectId, int8Array(positions)])).rows[0];
  if (classes.length > 0) await sql.query(SHRINK_CLASSES, [classes, emptied]);
}

const ADD = `
  WITH wanted AS (
    SELECT * FROM ROWS FROM (jsonb_to_recordset($2) AS (kind text, agent text, counterpart text, facets jsonb, count int8, last_at int8))
    WITH ORDINALITY
  ), classes AS (
    INSERT INTO index_classes (project_id, kind, agent, counterpart, facets, count, last_at)
    SELECT $1, kind, agent, counterpart, facets, count, last_at FROM wanted
    ON CONFLICT (project_id, kind, agent, counterpart, facets) DO UPDATE
    SET count = index_classes.count + excluded.count, last_at = greatest(index_classes.last_at, excluded.last_at)
    RETURNING *
  ), ids AS MATERIALIZED (
    SELECT array_agg(id ORDER BY ordinality) AS ids FROM wanted JOIN classes USING (kind, agent, counterpart, facets)
  ), added AS (
    INSERT INTO index_rows (project_id, class_id, ordinal, at)
    SELECT $1, ids[class], ordinal, at FROM ids,
      (SELECT unnest($3::int4[]) AS class, unnest($4::int8[]) AS ordinal, unnest($5::int8[]) AS at) AS new
    RETURNING class_id, at
  ) ${rollUp('added', 1)}`;

/** The events must have no rows yet. */
export async function addRows(sql: Sql, projectId: number, events: EventRows[]): Promise<void> {
  const wanted = new Map<string, RowClass & { number: number; count: number; last_at: number }>();
  const [numbers, ordinals, times]: [number[], number[], number[]] = [[], [], []];
  for (const { position, at, classes } of events) {
    for (const [part, rowClass] of classes.slice(0, ROWS_AN_EVENT).entries()) {
      const key = JSON.stringify(rowClass);
      const tally = wanted.get(key) ?? { ...rowClass, number: wanted.size + 1, count: 0, last_at: at };
      if (tally.count++ === 0) wanted.set(key, tally);
      tally.last_at = Math.max(tally.last_at, at);
      numbers.push(tally.number);
      ordinals.push(position * ROWS_AN_EVENT + part);
      times.push(at);
    }
  }
  if (wanted.size === 0) return;
  const classes = JSON.stringify([...wanted.values()]);
  await sql.query(ADD, [projectId, classes, binaryArray('int4', numbers), int8Array(ordinals), int8Array(times)]);
}
