// `npm run bench [-- --events N] [--text FILE] [part]…`. It runs on the embedded database, or on scratch
// databases of the Postgres at TEST_DATABASE_URL.
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type ScratchServer, scratchServer } from '../lib/cli/scratch-server.ts';
import { type Client, clientOf } from './client.ts';
import { benchContention } from './contention.ts';
import { benchDecisions } from './decision.ts';
import { benchIngestion } from './ingestion.ts';
import { benchOtlp } from './otlp.ts';
import { benchProof } from './proof.ts';
import { benchQueue } from './queue.ts';
import { benchReads } from './reads.ts';
import { benchReplay } from './replay.ts';
import { benchStorage } from './storage.ts';
import { benchTimeline } from './timeline.ts';
import { drawProseFrom } from './workload.ts';

const { values, positionals } = parseArgs({
  options: { events: { type: 'string', default: '100000' }, text: { type: 'string' } },
  allowPositionals: true,
});
const events = Number(values.events);
if (values.text) drawProseFrom(readFileSync(values.text, 'utf8'));

/** Each part has servers of its own, so that none inherits another's record or warm-up. */
async function withServer(
  dashboard: boolean,
  work: (client: Client, server: ScratchServer) => Promise<void>,
): Promise<void> {
  const server = await scratchServer({ dashboard });
  try {
    await work(clientOf(server), server);
  } finally {
    await server.stop();
  }
}

const PARTS: Record<string, () => Promise<void>> = {
  decisions: () => withServer(false, benchDecisions),
  contention: () => withServer(false, (client, { key }) => benchContention(client, key)),
  ingestion: () => withServer(false, (client, { key }) => benchIngestion(client, key, Math.min(events, 100_000))),
  otlp: () => benchOtlp(Math.min(events, 100_000), 'typical'),
  'otlp-dense': () => benchOtlp(Math.min(events, 100_000), 'dense'),
  'otlp-split': () => benchOtlp(Math.min(events, 100_000), 'typical', 4),
  replay: () => withServer(false, (client) => benchReplay(client, events)),
  queue: () => benchQueue(events),
  proof: () => benchProof(events),
  storage: benchStorage,
  timeline: () => withServer(true, benchTimeline),
  reads: () => withServer(true, (_, small) => withServer(true, (_, large) => benchReads(small, large, events))),
};

const chosen = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!Number.isInteger(events) || events < 10_000 || !chosen.every((name) => Object.hasOwn(PARTS, name))) {
  throw new Error(
    `Usage: npm run bench -- [--events N, at least 10000] [--text FILE] [${Object.keys(PARTS).join('] [')}]`,
  );
}
const database = process.env.TEST_DATABASE_URL ? 'Postgres server' : 'embedded database';
console.log(`## ${database}; Node ${process.version}; ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of chosen) await PARTS[name]?.();
