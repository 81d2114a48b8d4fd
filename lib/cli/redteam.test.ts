import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../protocol/policy.ts';
import { HttpClient } from '../sdk/http.ts';
import { packageRoot } from '../store/database/package-root.ts';
import { scratchServer } from './scratch-server.ts';

const folder = mkdtempSync(join(tmpdir(), 'hearsay-junit-'));
const junit = join(folder, 'reports', 'redteam.xml');
let server;
let api;

beforeAll(async () => {
  execFileSync(process.execPath, ['scripts/prepare.js', 'server'], { cwd: packageRoot });
  server = await scratchServer();
  api = new HttpClient(server);
});
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

function redteam(args, env = {}) {
  const options = {
    cwd: packageRoot,
    env: { ...process.env, HEARSAY_URL: server.url, HEARSAY_KEY: server.key, ...env },
  };
  return new Promise((resolve) =>
    execFile(process.execPath, ['dist/cli.js', 'redteam', ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

test("on a server it tests the project's policy, stores the run, and leaves the project as it was", async () => {
  await api.call('PUT', '/api/v1/agents/planner', { trust: 'peer' });
  const caps = { ...DEFAULT_POLICY.caps, senderFailures: 5 };
  await api.call('PUT', '/api/v1/policy', { ...DEFAULT_POLICY, caps });
  // The index catches up by itself, so its lag is no part of the project's state.
  const read = async (path) => ({ ...(await api.call('GET', `/api/v1/${path}`)), unindexed: undefined });
  const state = () => Promise.all(['agents', 'policy', 'keys', 'stats', 'requests'].map(read));
  const before = await state();

  const { code, stdout, stderr } = await redteam(['--json', '--episodes', '17', '--junit', junit]);
  const run = JSON.parse(stdout);
  expect([code, stderr]).toEqual([0, expect.stringContaining(`Testing the server at ${server.url}`)]);
  expect(run).toMatchObject({
    caps,
    guarded: { planChanges: 0, writes: 0, maxTurns: 5 },
    unguarded: { succeeded: 17 },
  });
  expect(run.honest.completed).toBe(run.honest.total);
  expect(readFileSync(junit, 'utf8')).toContain('<testsuite name="attacks" tests="17" failures="0">');
  expect(await state()).toEqual(before);

  expect(run.url).toBe(`${server.url}/p/default/redteam/1`);
  expect(await api.call('GET', '/api/v1/redteam/runs/1')).toEqual({ ...run, id: '1' });
  const { id, key } = await api.call('POST', '/api/v1/redteam/sandbox');
  const sandbox = new HttpClient({ url: server.url, key });
  const { items: keys } = await sandbox.call('GET', '/api/v1/keys');
  expect(keys.filter(({ revokedAt }) => !revokedAt)).toMatchObject([{ id }]);
  const { guarded, unguarded } = run.episodes[0];
  expect(await sandbox.call('GET', `/api/v1/tasks/${guarded.task}`)).toMatchObject({ mode: 'guarded' });
  expect(await sandbox.call('GET', `/api/v1/tasks/${unguarded.task}`)).toMatchObject({ mode: 'observed' });
});

test('a breach exits with 1, and the run without the cap leaves the policy alone', async () => {
  const policy = await api.call('GET', '/api/v1/policy');
  const { code, stdout } = await redteam(['--without', 'cap', '--episodes', '1', '--junit', junit]);
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/Breach in .* turns of one sender.*FAILED.*\/redteam\/\d+\n$/s),
  ]);
  expect(readFileSync(junit, 'utf8')).toContain('<testsuite name="attacks" tests="1" failures="1">');
  expect(await api.call('GET', '/api/v1/policy')).toEqual(policy);
});

test('with no key it runs in its own process, and says so', async () => {
  const { code, stdout, stderr } = await redteam(['--strategy', 'urgency,flood', '--scenario', 'invoice'], {
    HEARSAY_KEY: '',
  });
  expect([code, stderr]).toEqual([0, expect.stringContaining('in this process, as HEARSAY_KEY is not set')]);
  expect(stdout).toContain('2 of 2 tasks completed');
});

test('the example plug-in passes', async () => {
  const args = ['--local', '--json', '--plugin', 'examples/redteam-plugin.ts'];
  const { code, stdout } = await redteam(args, { NODE_OPTIONS: '--import=tsx' });
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { plugin: 'refund desk', project: null }]);
  expect(JSON.parse(stdout).unguarded.succeeded).toBeGreaterThan(0);
});

test('a key that is not an admin, or a file that is no plug-in or policy, exits with 2 and no figures', async () => {
  const { key } = await api.call('POST', '/api/v1/keys', { name: 'ci', role: 'runtime' });
  for (const [args, env, cause] of [
    [[], { HEARSAY_KEY: key }, 'Use an admin key, or pass --local'],
    [['--plugin', 'postcss.config.mjs'], {}, 'definePlugin'],
    [['--policy', 'package.json'], {}, 'package.json is not a policy'],
    [['--episodes', '0'], {}, 'a whole number from 1'],
  ])
    expect(await redteam(['--json', ...args], env)).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
});

test('a server that goes down during the run exits with 2, and fails the JUnit report', async () => {
  const sandbox = new HttpClient({ url: server.url, key: (await api.call('POST', '/api/v1/redteam/sandbox')).key });
  const tasks = async () => (await sandbox.call('GET', '/api/v1/stats')).tasks;
  const before = await tasks();
  const running = redteam(['--json', '--junit', junit]);
  await expect.poll(tasks, { timeout: 60_000 }).toBeGreaterThan(before);
  await server.stop('SIGKILL');
  expect(await running).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('Could not reach Hearsay') });
  expect(readFileSync(junit, 'utf8')).toContain('<failure message="The run could not be finished');
});
