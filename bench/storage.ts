// What an event takes on disk, table by table, for sizing a deployment.
import { scratchServer } from '../lib/cli/scratch-server.ts';
import { connectPostgres } from '../lib/store/database/postgres.ts';
import { scratchLocation } from '../lib/store/database/scratch.ts';
import { type Client, clientOf } from './client.ts';
import { printTable, whole } from './measure.ts';
import { guard, inRequests, messageEvent, observedTasks, openGuardedTask, sendAll } from './workload.ts';

const EVENTS_A_TASK = 20;
const [OBSERVED, GUARDED] = [20_000, 2000];

const SIZES = `
  SELECT relname AS name, pg_total_relation_size(relid)::float8 AS bytes FROM pg_stat_user_tables
  UNION ALL SELECT 'the write-ahead log', pg_current_wal_lsn() - '0/0' ORDER BY name`;

async function decideTasks(client: Client): Promise<void> {
  for (let count = 0; count < GUARDED / EVENTS_A_TASK; count++) {
    const task = await openGuardedTask(client);
    for (let index = 2; index < EVENTS_A_TASK; index++) await guard(client, messageEvent(task, `m${index}`), 'allow');
  }
}

export async function benchStorage(): Promise<void> {
  if (!process.env.TEST_DATABASE_URL) return console.log('\nStorage is measured only on a Postgres server.');
  const location = await scratchLocation();
  const server = await scratchServer({ location });
  const { pool, close } = await connectPostgres(location.url as string);
  const client = clientOf(server);
  const growthOf = async (events: number, send: () => Promise<void>): Promise<Map<string, number>> => {
    const { rows: before } = await pool.query(SIZES);
    await send();
    await client.send('GET', '/api/v1/integrity/checkpoint');
    await client.indexed();
    const { rows: after } = await pool.query(SIZES);
    return new Map(after.map(({ name, bytes }, index) => [name, (bytes - before[index].bytes) / events]));
  };
  try {
    const requests = inRequests(observedTasks(OBSERVED, EVENTS_A_TASK), 500);
    const observed = await growthOf(OBSERVED, () => sendAll(client, '/api/v1/events', requests));
    const guarded = await growthOf(GUARDED, () => decideTasks(client));
    const rows = Array.from(observed, ([name, bytes]) => [name, whole(bytes), whole(guarded.get(name) ?? 0)]);
    const grown = rows.filter(([, ...bytes]) => bytes.some((figure) => figure !== '0'));
    printTable('Bytes an event, with indexes', [['Table', 'Observed', 'Guarded'], ...grown]);
  } finally {
    await close();
    await server.stop().finally(location.remove);
  }
}
