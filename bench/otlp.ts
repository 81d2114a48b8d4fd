// Hearsay and MLflow take the same spans, one after the other, on the same Postgres.
import { scratchServer } from '../lib/cli/scratch-server.ts';
import type { Page, TaskSummary } from '../lib/protocol/views.ts';
import { type ScratchLocation, scratchLocation } from '../lib/store/database/scratch.ts';
import { Client } from './client.ts';
import { databaseBytes, peakMemoryDuring } from './footprint.ts';
import { compare, millisecondsOf, ms, printTable, times, whole } from './measure.ts';
import { mlflowVersion, withMlflow } from './mlflow.ts';
import { type Mix, SPANS_A_TRACE, spanRequests } from './spans.ts';
import { sendAll } from './workload.ts';

const PROTOBUF = { 'content-type': 'application/x-protobuf' };

type Figures = {
  firstRate: number;
  rate: number;
  idleRate: number;
  bytes?: number;
  memory: number;
  list: number;
  one: number;
};
/** `first` goes to a server that has just started, and `next` once that is idle. Each has `spans` spans. */
type Load = { spans: number; first: Buffer[]; next: Buffer[] };
type Contender = {
  exporter: Client;
  pid: number;
  /** Resolves once what was sent is readable. */
  settled?: () => Promise<unknown>;
  /** Resolves once it has no work left at all. */
  idle?: () => Promise<unknown>;
  /** Reads fifty traces, and returns the id of one. */
  list: () => Promise<string>;
  one: (id: string) => Promise<unknown>;
};

async function measure(
  { url }: ScratchLocation,
  load: Load,
  { exporter, pid, settled, idle, list, one }: Contender,
): Promise<Figures> {
  const timeOf = (requests: Buffer[]): Promise<number> =>
    millisecondsOf(() => sendAll(exporter, '/v1/traces', requests).then(settled));
  const first = await timeOf(load.first);
  await idle?.();
  const before = url && (await databaseBytes(url));
  let [took, rest] = [0, 0];
  const memory = await peakMemoryDuring(pid, async () => {
    took = await timeOf(load.next);
    rest = await millisecondsOf(async () => idle?.());
  });
  const bytes = url && before ? ((await databaseBytes(url)) - before) / load.spans : undefined;
  const id = await list();
  const reads = await compare(50, { list, one: () => one(id) });
  const rateOver = (milliseconds: number): number => (1000 * load.spans) / milliseconds;
  return {
    firstRate: rateOver(first),
    rate: rateOver(took),
    idleRate: rateOver(took + rest),
    bytes,
    memory,
    list: reads.list.median,
    one: reads.one.median,
  };
}

async function measureHearsay(location: ScratchLocation, load: Load): Promise<Figures> {
  const server = await scratchServer({ location, dashboard: true });
  const authorization = `Bearer ${server.key}`;
  const client = new Client(server.url, { authorization });
  try {
    const figures = await measure(location, load, {
      exporter: new Client(server.url, { authorization, ...PROTOBUF }),
      pid: server.process.pid as number,
      settled: () => client.settled(),
      // A checkpoint waits for the Merkle tree.
      idle: () => client.indexed().then(() => client.send('GET', '/api/v1/integrity/checkpoint')),
      list: async () => (await client.json<Page<TaskSummary>>('GET', '/api/v1/tasks?limit=50')).items[0]?.id ?? '',
      one: (id) =>
        Promise.all(['', '/events', '/spans'].map((part) => client.send('GET', `/api/v1/tasks/${id}${part}`))),
    });
    const { spans, tasks } = await client.settled();
    if (spans !== 2 * load.spans || tasks !== spans / SPANS_A_TRACE)
      throw new Error(`Hearsay has ${spans} spans in ${tasks} tasks.`);
    return figures;
  } finally {
    await server.stop();
  }
}

function measureMlflow(location: ScratchLocation, load: Load): Promise<Figures> {
  return withMlflow(location, (url, pid) => {
    const client = new Client(url, { 'content-type': 'application/json' });
    const search = {
      locations: [{ type: 'MLFLOW_EXPERIMENT', mlflow_experiment: { experiment_id: '0' } }],
      max_results: 50,
    };
    return measure(location, load, {
      // Connections that are kept can all fall to one of its workers, which halves its rate.
      exporter: new Client(url, { ...PROTOBUF, 'x-mlflow-experiment-id': '0', connection: 'close' }),
      pid,
      list: async () =>
        (await client.json<{ traces: { trace_id: string }[] }>('POST', '/api/3.0/mlflow/traces/search', search))
          .traces[0]?.trace_id ?? '',
      one: (id) => client.send('GET', `/api/3.0/mlflow/traces/get?trace_id=${id}`),
    });
  });
}

async function onScratch<Result>(work: (location: ScratchLocation) => Promise<Result>): Promise<Result> {
  const location = await scratchLocation();
  return work(location).finally(location.remove);
}

export async function benchOtlp(spans: number, mix: Mix, pieces = 1): Promise<void> {
  const requests = (): Buffer[] => spanRequests(spans, 500, mix, { pieces });
  const load = { spans, first: requests(), next: requests() };
  const ours = await onScratch((location) => measureHearsay(location, load));
  const version = process.env.TEST_DATABASE_URL && mlflowVersion();
  const theirs = version ? await onScratch((location) => measureMlflow(location, load)) : undefined;

  const row = (name: string, figure: keyof typeof ours, format: (value: number) => string): string[] => {
    const [our, their] = [ours[figure], theirs?.[figure]];
    return [
      name,
      our ? format(our) : 'not run',
      their ? format(their) : 'not run',
      our && their ? times(our, their) : '',
    ];
  };
  const spread = pieces > 1 ? `, each trace in ${pieces} requests` : '';
  printTable(
    `OTLP protobuf, ${mix}${spread}: ${whole(spans)} spans, ${SPANS_A_TRACE} a trace, 500 a request, 4 senders`,
    [
      ['', 'Hearsay', `MLflow ${version ?? ''}`, 'Ratio'],
      row('Spans/s, until judged and readable', 'rate', whole),
      row('The same, straight after a start', 'firstRate', whole),
      row('Spans/s, until also searchable and signed', 'idleRate', whole),
      row('Bytes on disk a span', 'bytes', whole),
      row('Peak memory, MiB', 'memory', whole),
      row('A list of 50 traces', 'list', ms),
      row('One trace', 'one', ms),
    ],
  );
  if (!theirs)
    console.log('\nMLflow was skipped: it needs `mlflow` on the path, with psycopg2, and TEST_DATABASE_URL.');
}
