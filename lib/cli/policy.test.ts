import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../protocol/policy.ts';
import { packageRoot } from '../store/database/package-root.ts';
import { readPolicyFile } from './policy/policy-file.ts';
import { type ScratchServer, scratchServer } from './scratch-server.ts';

const STRICT = { ...DEFAULT_POLICY, trust: { unregistered: 'untrusted', lowestDelivered: 'peer' } };

let server: ScratchServer;
let folder: string;

async function save(name, content) {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

function policy(...args) {
  const options = { cwd: folder, env: { ...process.env, HEARSAY_URL: server.url, HEARSAY_KEY: server.key } };
  return new Promise((resolve) => {
    const command = [join(packageRoot, 'dist', 'cli.js'), 'policy', ...args];
    execFile(process.execPath, command, options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

beforeAll(async () => {
  server = await scratchServer();
  folder = await mkdtemp(join(tmpdir(), 'hearsay-policy-'));
  const note = { type: 'message', id: 'm', task: 'past', from: 'scout', to: 'planner', text: 'Hello.\x1b[2J' };
  await server.call('POST', '/api/v1/events', [note]);
  await save('strict.json', JSON.stringify(STRICT));
});

afterAll(async () => {
  await server.stop();
  await rm(folder, { recursive: true });
});

test('replay reports, and its exit code tells a finding from a failure to look', async () => {
  const [text, json, nothing, misspelt] = await Promise.all([
    policy('replay', 'strict.json', '--fail-on', 'looser'),
    policy('replay', 'strict.json', '--fail-on', 'different', '--json'),
    policy('replay', 'strict.json', '--fail-on', 'different', '--mode', 'guarded'),
    policy('replay', 'strict.json', '--fail-on', 'loose'),
  ]);
  expect([text, json, nothing, misspelt].map(({ code }) => code)).toEqual([0, 1, 2, 2]);
  expect(text.stdout).toContain('now stopped [first]: message from scout: Hello.\\u{1b}[2J');
  expect(text.stdout).toContain(`${server.url}/p/default/tasks/past?event=m`);
  expect(JSON.parse(json.stdout)).toMatchObject({
    changes: [{ path: 'trust.unregistered', direction: 'stricter' }],
    items: [{ task: 'past', differences: [{ effect: 'stopped' }] }],
    counts: { stopped: 1 },
  });
});

test('apply refuses a file that was made from an older version, and a roll-back is in the history', async () => {
  const original = (await policy('get')).stdout;
  await save('original.json', original);
  expect((await policy('apply', 'strict.json', '--note', 'Registered agents only.')).stdout).toContain('Version 2');
  expect(await policy('apply', 'original.json')).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
  expect((await policy('replay', 'original.json', '--fail-on', 'looser')).code).toBe(1);
  expect((await policy('rollback', '1')).stdout).toContain('untrusted -> peer (looser)');
  expect((await policy('history')).stdout).toMatch(
    /^Version 3.*back to version 1\n.*\nVersion 2.*\n.*Registered agents only/,
  );
});

test('a file reads the same with a byte-order mark and CRLF, and a bad one names its cause', async () => {
  const text = JSON.stringify(STRICT, null, 2);
  expect(await readPolicyFile(await save('windows.json', `\uFEFF${text.replaceAll('\n', '\r\n')}`))).toEqual(STRICT);
  for (const [content, cause] of [
    [Buffer.from(`\uFEFF${text}`, 'utf16le'), 'is not UTF-8'],
    [text.replace('100', '100,'), 'Not valid JSON'],
    [text.replace('"senderFailures": 6', '"senderFailures": "6"'), 'caps.senderFailures'],
    [text.replace('"caps"', '"cap": 1, "caps"'), '"cap"'],
  ])
    await expect(readPolicyFile(await save('bad.json', content))).rejects.toThrow(cause);
});
