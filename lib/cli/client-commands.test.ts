import { execFile } from 'node:child_process';
import { mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../protocol/limits.ts';
import { packageRoot } from '../store/database/package-root.ts';
import { type ScratchServer, scratchServer } from './scratch-server.ts';

let server: ScratchServer;
let folder: string;

beforeAll(async () => {
  server = await scratchServer();
  folder = await mkdtemp(join(tmpdir(), 'hearsay-commands-'));
});

afterAll(async () => {
  await server.stop();
  await rm(folder, { recursive: true });
});

function hearsay(args, { key = server.key, input = '', env = {} } = {}) {
  const options = { cwd: folder, env: { ...process.env, HEARSAY_URL: server.url, HEARSAY_KEY: key, ...env } };
  return new Promise((resolve) => {
    const child = execFile(
      process.execPath,
      [join(packageRoot, 'dist', 'cli.js'), ...args],
      options,
      (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin.end(input || undefined);
  });
}

const save = (name, content) => writeFile(join(folder, name), content);
const note = (task) => JSON.stringify({ type: 'message', id: 'm', task, from: 'a', to: 'b', text: 'Hello.' });
const linkTo = (task) => `  ${server.url}/p/default/tasks/${task}\n`;

describe('hearsay import', () => {
  it('imports a log once, gzipped or not', async () => {
    const history = [
      { role: 'human', content: 'When is the last ferry?' },
      { role: 'Orchestrator (thought)', content: 'Initial plan:\n- Open the timetable.' },
    ];
    await save('log.json', JSON.stringify({ history }));
    await save('log.json.gz', gzipSync(JSON.stringify({ history }, null, 2)));
    const { code, stdout } = await hearsay(['import', 'log.json', 'log.json.gz']);
    const link = linkTo(/magentic-one-\w+/.exec(stdout)[0]);
    expect(stdout).toBe(
      `log.json: magentic-one, 3 events stored\n${link}log.json.gz: magentic-one, 0 events stored, 3 already there\n${link}`,
    );
    expect(code).toBe(0);
  });

  it('reads standard input, links to each task and names each bad event', async () => {
    const input = [note('a/1'), '{"type":"message","id":"m","task":"a/1"}', note('b 2')].join('\n');
    expect(await hearsay(['import', '-'], { input })).toEqual({
      code: 1,
      stdout: `-: hearsay-events, 2 events stored, 1 skipped\n${linkTo('a%2F1')}${linkTo('b%202')}`,
      stderr: '-: line 2: from: is required\n',
    });
  });

  it('carries on past bad files', async () => {
    await Promise.all([save('empty', ''), save('huge', ''), save('good', note('good'))]);
    await truncate(join(folder, 'huge'), LIMITS.requestBytes + 1);
    const { code, stdout, stderr } = await hearsay(['import', 'missing', 'empty', 'huge', 'good']);
    expect(stderr).toMatch(/^missing: .*no such file.*\nempty: .*is empty.*\nhuge: .*not text.*\n$/);
    expect(stdout).toContain('good: hearsay-events, 1 event stored');
    expect(code).toBe(1);
  });

  it("keeps a file's control characters from the terminal", async () => {
    await save('\u001b[2J', `\u001b[31m\n${note('colours')}`);
    const { stdout, stderr } = await hearsay(['import', '\u001b[2J']);
    expect(stderr).toMatch(/^\\u\{1b\}\[2J: line 1: .*\\u\{1b\}\[31m/);
    expect(stdout + stderr).not.toContain('\u001b');
  });

  it('reports a refused key once', async () => {
    await save('one', note('one'));
    const { code, stderr } = await hearsay(['import', 'one', 'one'], { key: 'wrong' });
    expect(stderr).toMatch(/^error: The key is unknown.*\n$/);
    expect(code).toBe(1);
  });
});

describe('hearsay keys', () => {
  it('creates a key that works until it is revoked', async () => {
    const { stdout } = await hearsay(['keys', 'create', 'night shift', '--role', 'reviewer', '--agent', 'lead']);
    expect(stdout).toMatch(/^\S+\n$/);
    const headers = { authorization: `Bearer ${stdout.trim()}` };
    const status = async () => (await fetch(`${server.url}/api/v1/stats`, { headers })).status;
    expect(await status()).toBe(200);

    const listed = (await hearsay(['keys'])).stdout;
    expect(listed).not.toContain(stdout.trim());
    const [, id] = /^(\S+) +night shift +reviewer +lead +\S+ +-$/m.exec(listed);
    expect(await hearsay(['keys', 'revoke', id])).toMatchObject({ code: 0, stdout: `Revoked key ${id}.\n` });
    expect(await status()).toBe(401);
  });

  it.each([
    [['create', 'x'], /--role/],
    [['create', 'x', '--role', 'root'], /runtime, agent, viewer/],
    [['create', 'x', '--role', 'agent'], /agent: is required/],
    [['revoke', 'nothing'], /no such key/],
    [['make'], /list, create and revoke/],
  ])('refuses %j with the cause', async (args, message) => {
    expect(await hearsay(['keys', ...args])).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
  });
});

describe('hearsay demo', () => {
  it('loads into a project of its own', async () => {
    const stats = async () => (await server.call('GET', '/api/v1/stats')).json();
    const before = await stats();
    expect(await hearsay(['demo'])).toMatchObject({ code: 0, stdout: `${server.url}/p/demo/tasks\n` });
    expect(await stats()).toEqual({ ...before, unindexed: expect.any(Number) });
  });
});

describe('hearsay recover', () => {
  it('does not take a mistyped folder for a new database', async () => {
    const env = { HEARSAY_DATA_DIR: join(folder, 'typo'), DATABASE_URL: '' };
    expect(await hearsay(['recover'], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/There is no database in .*typo/),
    });
  });
});

describe('hearsay sign-in-link', () => {
  it('prints a link that starts a session', async () => {
    const { stdout } = await hearsay(['sign-in-link']);
    const response = await fetch(stdout.trim(), { redirect: 'manual' });
    expect(response.headers.get('set-cookie')).toContain('hearsay_session=');
  });

  it('says how to give it a key', async () => {
    expect(await hearsay(['sign-in-link'], { key: '' })).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('Set HEARSAY_KEY'),
    });
  });
});
