import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import type { SentEvent } from '../lib/protocol/events.ts';
import { scratchDatabase } from '../lib/store/database/scratch.ts';
import { Client } from './client.ts';
import { millisecondsOf, printTable, whole } from './measure.ts';
import { spanRequests } from './spans.ts';
import { ingest, inRequests, observedTask, observedTasks, sendAll } from './workload.ts';

/** The baseline: the same events, by `COPY`, into a table with three indexes. The embedded database cannot run it. */
async function copyRate(events: SentEvent[]): Promise<number | undefined> {
  if (!process.env.TEST_DATABASE_URL) return undefined;
  const database = await scratchDatabase();
  const connection = await database.pool.connect();
  try {
    await connection.query(`CREATE TABLE copied (seq bigserial PRIMARY KEY, task text, id text, at timestamptz, body text, UNIQUE (task, id));
                            CREATE INDEX ON copied (task, at)`);
    const rows = events.map(
      (event) => `${event.task}\t${event.id}\t${event.at}\t${JSON.stringify(event).replaceAll('\\', '\\\\')}\n`,
    );
    const input = Buffer.from(rows.join(''));
    const copy = (): Promise<void> =>
      pipeline(Readable.from([input]), connection.query(copyFrom('COPY copied (task, id, at, body) FROM STDIN')));
    return (1000 * events.length) / (await millisecondsOf(copy));
  } finally {
    connection.release();
    await database.close();
  }
}

export async function benchIngestion(client: Client, key: string, count: number): Promise<void> {
  await ingest(client, inRequests(observedTasks(20_000, 20), 500));
  await client.indexed();
  const large = observedTasks(count, 20);
  const copy = await copyRate(large);
  const rows = [['Input', 'Events or spans/s', 'Share of COPY', 'Until also searchable']];
  if (copy) rows.push([`COPY of ${whole(count)} events`, whole(copy), '100%']);

  const measure = async (name: string, items: number, send: () => Promise<unknown>): Promise<void> => {
    const took = await millisecondsOf(send);
    const rest = await millisecondsOf(() => client.indexed());
    const rate = (1000 * items) / took;
    const share = copy ? `${((100 * rate) / copy).toFixed(1)}%` : 'not run';
    rows.push([name, whole(rate), share, whole((1000 * items) / (took + rest))]);
  };
  const post = (name: string, events: SentEvent[], eventsARequest: number, senders: number): Promise<void> => {
    const requests = inRequests(events, eventsARequest);
    return measure(name, events.length, () => ingest(client, requests, senders));
  };
  await post(`${whole(count)} events, 20 a task, 500 a request, 4 senders`, large, 500, 4);
  await post('1,000 events, one a request, 4 senders', observedTasks(1000, 20), 1, 4);
  await post('One task of 5,000 events, 50 a request, in order', observedTask(5000), 50, 1);
  await post('One task of 5,000 events, 50 a request, backwards', observedTask(5000).reverse(), 50, 1);
  for (const size of [2000, 20_000]) {
    const events = observedTasks(size, 100);
    const file = Buffer.from(events.map((event) => JSON.stringify(event)).join('\n'));
    await measure(`Import of a file of ${whole(size)} events`, size, () =>
      client.send('POST', '/api/v1/imports', file).then(() => client.settled()),
    );
  }
  const exporter = new Client(client.url, { authorization: `Bearer ${key}`, 'content-type': 'application/json' });
  for (const [spans, spansARequest] of [
    [50_000, 500],
    [2000, 1],
  ] as const) {
    const requests = spanRequests(spans, spansARequest, 'typical', { encoding: 'json' });
    await measure(`${whole(spans)} spans in OTLP JSON, ${spansARequest} a request, 4 senders`, spans, () =>
      sendAll(exporter, '/v1/traces', requests).then(() => client.settled()),
    );
  }
  printTable('Ingestion, until everything is judged and readable', rows);
}
