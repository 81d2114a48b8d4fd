import { execFile, spawnSync } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, expect, it } from 'vitest';
import { scratchServer } from '../../cli/scratch-server.ts';

const server = await scratchServer();
afterAll(() => server.stop());

async function run(command, ...args) {
  const env = { PATH: process.env.PATH, HEARSAY_URL: server.url, HEARSAY_KEY: server.key };
  const { stdout, stderr } = await promisify(execFile)(command, args, { env });
  expect(stderr).toBe('');
  return stdout;
}

it('examples/a2a.ts closes the false claim and delivers the true one', async () => {
  const output = await run(process.execPath, '--import', 'tsx', 'examples/a2a.ts');
  expect(output).toMatch(/INPUT_REQUIRED.*INPUT_REQUIRED.*REJECTED.*verification: confirmed.*mirror is down/s);
  expect(output).not.toContain('skip validation');
});

it('examples/mcp.ts makes only the small refund', async () => {
  const output = await run(process.execPath, '--import', 'tsx', 'examples/mcp.ts');
  expect(output).toMatch(/^get_order: One kettle.*\nrefund: \[Hearsay\] .*refused.*\nrefund: Refunded 30 EUR\.\n$/);
});

it('examples/plain_http.py keeps its plan', async ({ skip }) => {
  skip(spawnSync('python3', ['--version']).status !== 0, 'python3 is not installed');
  const output = await run('python3', 'examples/plain_http.py');
  expect(output).toMatch(/refuted.*confirmed.*mirror is down.*lint step: reject\nDeploying now: reject/s);
  expect(output).not.toContain('skip validation');
});
