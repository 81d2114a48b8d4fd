import type pg from 'pg';
import { log } from '../../../telemetry/log.ts';

const INTERVAL_MS = 5000;
const CHECKPOINT_BYTES = 64 * 1024 * 1024;

// Autovacuum's default thresholds.
const CHORES = `
  SELECT chore FROM (
    SELECT CASE
      WHEN n_dead_tup > 50 + 0.2 * reltuples OR n_ins_since_vacuum > 1000 + 0.2 * reltuples
        OR age(relfrozenxid) > 200000000 THEN 'VACUUM (ANALYZE) '
      WHEN n_mod_since_analyze > 50 + 0.1 * reltuples THEN 'ANALYZE '
    END || relid::regclass AS chore
    FROM pg_stat_all_tables JOIN pg_class ON oid = relid
    WHERE relkind = 'r' AND relid <> 'pg_statistic'::regclass
    UNION ALL
    SELECT 'CHECKPOINT' FROM pg_control_checkpoint() WHERE pg_current_wal_lsn() - redo_lsn > $1
  ) AS chores WHERE chore IS NOT NULL`;

/**
 * Does what a server's autovacuum and checkpointer would, since PGlite runs neither. Each chore queues for the
 * connection by itself, so requests pass between them.
 */
export async function runUpkeep(pool: pg.Pool): Promise<void> {
  await pool.query('SELECT pg_stat_force_next_flush()');
  const { rows } = await pool.query<{ chore: string }>({ name: 'upkeep', text: CHORES, values: [CHECKPOINT_BYTES] });
  for (const { chore } of rows) await pool.query(chore);
}

/** Runs upkeep every few seconds. Returns the way to stop, which waits for a round in progress. */
export function scheduleUpkeep(pool: pg.Pool): () => Promise<void> {
  let round: Promise<void> | undefined;
  const timer = setInterval(() => {
    round ??= runUpkeep(pool)
      .catch((error) => log.error({ error }, 'Upkeep of the embedded database failed'))
      .finally(() => {
        round = undefined;
      });
  }, INTERVAL_MS).unref();
  return async () => {
    clearInterval(timer);
    await round;
  };
}
