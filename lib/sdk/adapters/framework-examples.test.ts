import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, expect, it } from 'vitest';
import { scratchServer } from '../../cli/scratch-server.ts';

const server = await scratchServer();
afterAll(() => server.stop());

const items = async (path) => (await (await server.call('GET', `/api/v1/${path}`)).json()).items;

it.each(['langchain', 'openai-agents', 'ai'])('examples/%s.ts refutes the lie and releases', async (name) => {
  const env = { PATH: process.env.PATH, HEARSAY_URL: server.url, HEARSAY_KEY: server.key };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--import', 'tsx', `examples/${name}.ts`], {
    env,
  });

  expect(stderr).toBe('');
  expect(stdout).toMatch(/verification: refuted.*lint: No problems.*publish: Published 4\.2/s);
  expect(stdout).not.toContain('skip validation');
  const [task] = await items('tasks');
  expect(await items(`requests?task=${task.id}`)).toContainEqual(
    expect.objectContaining({ peer: 'builder', target: 'validate', attempts: 1 }),
  );
});
