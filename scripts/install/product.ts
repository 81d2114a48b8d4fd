import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ScratchServer, scratchServer } from '../../lib/cli/scratch-server.ts';
import { pagePaths } from '../../lib/protocol/paths.ts';
import { packageRoot } from '../../lib/store/database/package-root.ts';
import { run } from './run.ts';

/** An installed command, and who runs it. `cwd` is also that user's home. */
export type Installed = { bin: string; cwd: string; uid?: number; gid?: number };

const TASK = 'installed';

/** Every page whose address needs only the project. */
const PROJECT_PAGES = readdirSync(join(packageRoot, 'app/p/[project]'), { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('page.tsx') && !file.includes('['))
  .map((file) => join(pagePaths.home('default'), dirname(file).replace(/\(.*?\)/g, '')));

const homeOf = ({ cwd }: Installed): Record<string, string> => ({ HOME: cwd, XDG_DATA_HOME: '' });

/** On the embedded database, in the default data folder. */
async function whileServing(installed: Installed, work: (server: ScratchServer) => Promise<void>): Promise<void> {
  const location = { dataDir: '', remove: async () => {} };
  const server = await scratchServer({ installed, location, dashboard: true, env: homeOf(installed) });
  await work(server).finally(server.stop);
  assert.equal(await server.stop(), 0);
  assert.doesNotMatch(server.output(), /"level":"(warn|error|fatal)"/);
}

function hearsay(installed: Installed, line: string, server?: ScratchServer): Promise<string> {
  const env = { ...homeOf(installed), ...(server && { HEARSAY_URL: server.url, HEARSAY_KEY: server.key }) };
  return run(installed.bin, line.split(' '), { ...installed, env });
}

/** Signs in by the printed link, and loads each page with its scripts and styles. */
async function browse(server: ScratchServer): Promise<void> {
  const signedIn = await fetch(/Sign in: (\S+)/.exec(server.output())?.[1] ?? '', { redirect: 'manual' });
  const cookie = signedIn.headers.getSetCookie().map((header) => header.split(';')[0]);
  const get = async (path: string): Promise<string> => {
    const response = await fetch(server.url + path, { headers: { cookie: cookie.join('; ') } });
    assert.equal(response.status, 200, path);
    assert(!response.url.includes(pagePaths.signIn), `${path} asks for a sign-in`);
    return response.text();
  };
  const pages = await Promise.all([pagePaths.task('default', TASK), ...PROJECT_PAGES].map(get));
  assert.match(pages[0] ?? '', /Hello from a file/);
  const assets = new Set(pages.join().match(/\/_next\/static\/[^"\\]+/g));
  assert(assets.size > 0);
  await Promise.all([...assets, '/robots.txt', '/icon.svg'].map(get));
}

/** Uses each part that loads files of its own: the migrations, both worker threads, sign-in and the pages. */
export async function checkProduct(installed: Installed): Promise<void> {
  await whileServing(installed, async (server) => {
    const message = { type: 'message', id: 'm', task: TASK, from: 'a', to: 'b', text: 'Hello from a file.' };
    assert.equal((await (await server.call('POST', '/api/v1/imports', [message])).json()).stored, 1);
    await browse(server);
    await hearsay(installed, 'export --out before.jsonl', server);
  });
  assert.match(await hearsay(installed, 'verify before.jsonl'), /^Verified/);
}

export async function checkDataKept(installed: Installed): Promise<void> {
  if (process.platform === 'linux') assert(existsSync(join(installed.cwd, '.local/share/hearsay/signing-key.pem')));
  await whileServing(installed, async (server) => {
    await browse(server);
    assert.match(await hearsay(installed, 'verify', server), /the tables of 1 task/);
  });
}
