// What other work on the same server does to guard decisions.
import { Client } from './client.ts';
import { millisecondsOf, ms, printTable, summarise, type Timing, times, whole } from './measure.ts';
import { replay } from './replay.ts';
import { spanRequests } from './spans.ts';
import {
  COMMONEST_WORD,
  claimAndCheck,
  ingest,
  inRequests,
  observedTasks,
  openGuardedTask,
  sendAll,
} from './workload.ts';

const IDLE_DECISIONS = 4000;
const BULK_ITEMS = 50_000;
const SEARCHES = 500;
/** The decisions being timed keep the index a little behind. */
const NEARLY_INDEXED = 4000;

/** Times decisions, one after another, until `isDone`. */
async function timeDecisions(client: Client, isDone: (count: number) => boolean): Promise<Timing & { count: number }> {
  const task = await openGuardedTask(client);
  const samples: number[] = [];
  while (!isDone(samples.length)) {
    const { claim, check } = claimAndCheck(client, task, 'confirmed');
    samples.push(await millisecondsOf(claim), await millisecondsOf(check));
  }
  return { ...summarise(samples), count: samples.length };
}

export async function benchContention(client: Client, key: string): Promise<void> {
  const exporter = new Client(client.url, { authorization: `Bearer ${key}`, 'content-type': 'application/x-protobuf' });
  await ingest(client, inRequests(observedTasks(20_000, 20), 500));
  await sendAll(exporter, '/v1/traces', spanRequests(20_000, 500, 'dense'));
  await client.indexed();
  const timeIdle = (): ReturnType<typeof timeDecisions> => timeDecisions(client, (count) => count >= IDLE_DECISIONS);
  await timeIdle();
  const idle = await timeIdle();

  const rows = [['During', 'Decisions', 'Median', 'p99', 'p99 against idle']];
  const addRow = (name: string, { count, median, p99 }: typeof idle): number =>
    rows.push([name, whole(count), ms(median), ms(p99), times(p99, idle.p99)]);
  const during = async (name: string, work: () => Promise<unknown>): Promise<void> => {
    let isDone = false;
    const working = work().finally(() => {
      isDone = true;
    });
    const [timing] = await Promise.all([timeDecisions(client, () => isDone), working]);
    addRow(name, timing);
  };
  addRow('Nothing', idle);

  const events = inRequests(observedTasks(BULK_ITEMS, 20), 500);
  await during('Batches of events, from 4 senders', () => ingest(client, events));
  await during('The index and the tree catching up', () => client.indexed(NEARLY_INDEXED));
  const spans = spanRequests(BULK_ITEMS, 500, 'dense');
  await during('OTLP, from 4 senders', () => sendAll(exporter, '/v1/traces', spans));
  await client.indexed();
  await during('Searches', async () => {
    for (let search = 0; search < SEARCHES; search++)
      await client.send('GET', `/api/v1/messages?search=${COMMONEST_WORD}`);
  });
  await during('A policy replay', () => replay(client, { last: 2500 }));
  printTable('A decision beside other work', rows);
}
