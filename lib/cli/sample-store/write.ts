// `npm run sample-store`: writes the sample store of this version. Once a version is released, leave its sample alone.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { gunzipSync } from 'node:zlib';
import manifest from '#package' with { type: 'json' };
import { startReceiver } from '../../api/testing/receiver.ts';
import { scratchEmbedded } from '../../store/database/scratch.ts';
import { scratchServer } from '../scratch-server.ts';
import { fill } from './fill.ts';
import { readAll } from './read-all.ts';
import { ask, hearsay, SAMPLES, SETTINGS } from './sample.ts';

const [location, receiver] = await Promise.all([scratchEmbedded(), startReceiver()]);
const server = await scratchServer({ location, env: { ...SETTINGS, HEARSAY_ALERT_ALLOW: '127.0.0.1' } });
try {
  const viewerKey = await fill(server, receiver.url);
  const checkpoint = await ask(server, 'GET', 'integrity/checkpoint');
  const answers = await readAll(server);
  await server.stop();
  const backup = join(location.dataDir, 'backup.gz');
  await hearsay(location, 'backup', '--no-key', '--out', backup);

  const files = {
    'backup.jsonl': gunzipSync(await readFile(backup)),
    'answers.jsonl': answers.map((answer) => `${JSON.stringify(answer)}\n`),
    'checkpoint.json': `${JSON.stringify(checkpoint, null, 2)}\n`,
    'throwaway-key.txt': `${viewerKey}\n`,
  };
  const folder = join(SAMPLES, manifest.version);
  await mkdir(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  console.log(`Wrote ${relative('.', folder)}: ${checkpoint.size} entries and ${answers.length} answers.`);
} finally {
  await server.stop();
  await Promise.all([receiver.close(), location.remove()]);
}
