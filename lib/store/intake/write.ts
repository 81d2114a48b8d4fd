import type { Counts, Origin } from '../../protocol/ingestion.ts';
import type { Sql } from '../sql.ts';

/** Stands for the project of a request whose key is of none. */
export const NO_PROJECT = 0;
export const KEPT = { faults: 500, imports: 1000, days: 30 } as const;

type Row = Origin & { project: number; lastAt: Date };
export type ArrivalRow = Row & Counts & { minute: Date };
export type FaultRow = Row & { id: string; place: string; reason: string; count: number; firstAt: Date };

/** One statement, so a failure adds nothing. Rows are taken in key order, so that two processes cannot deadlock. */
export async function addIntake(sql: Sql, arrivals: ArrivalRow[], faults: FaultRow[]): Promise<void> {
  await sql.query(
    `WITH counted AS (
       INSERT INTO arrivals AS old (project_id, minutes, start, channel, sender, source, stored, duplicates, refused, last_at)
       SELECT project, minutes, date_bin(minutes * interval '1 minute', minute, timestamptz 'epoch'), channel, sender, source,
              sum(stored), sum(duplicates), sum(refused), max("lastAt")
       FROM json_to_recordset($1) AS (project int, minute timestamptz, channel text, sender text, source text,
                                      stored bigint, duplicates bigint, refused bigint, "lastAt" timestamptz),
            unnest(ARRAY[1, 60]) AS minutes
       GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6
       ON CONFLICT ON CONSTRAINT arrivals_pkey DO UPDATE SET
         stored = old.stored + excluded.stored, duplicates = old.duplicates + excluded.duplicates,
         refused = old.refused + excluded.refused, last_at = greatest(old.last_at, excluded.last_at)
     )
     INSERT INTO input_faults AS old (project_id, id, channel, sender, source, place, reason, count, first_at, last_at)
     SELECT * FROM json_to_recordset($2) AS (project int, id text, channel text, sender text, source text, place text,
                                             reason text, count bigint, "firstAt" timestamptz, "lastAt" timestamptz)
     ORDER BY 1, 2
     ON CONFLICT ON CONSTRAINT input_faults_pkey DO UPDATE SET
       place = excluded.place, reason = excluded.reason, count = old.count + excluded.count,
       last_at = greatest(old.last_at, excluded.last_at)`,
    [JSON.stringify(arrivals), JSON.stringify(faults)],
  );
}

export async function pruneIntake(sql: Sql): Promise<void> {
  const beyond = (table: string, time: string, kept: number): string =>
    `DELETE FROM ${table} WHERE (project_id, id) IN (
       SELECT project_id, id FROM (
         SELECT project_id, id, row_number() OVER (PARTITION BY project_id ORDER BY ${time} DESC, id) AS age FROM ${table}
       ) AS aged WHERE age > ${kept})`;
  await sql.query(
    `DELETE FROM arrivals WHERE start < now() - CASE minutes WHEN 1 THEN interval '2 hours' ELSE interval '8 days' END;
     DELETE FROM input_faults WHERE last_at < now() - interval '${KEPT.days} days';
     ${beyond('input_faults', 'last_at', KEPT.faults)};
     ${beyond('imports', 'started_at', KEPT.imports)}`,
  );
}
