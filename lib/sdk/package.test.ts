// The SDK as its users get it: built, and imported by name from another project.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { scratchServer } from '../cli/scratch-server.ts';
import { packageRoot } from '../store/database/package-root.ts';

const project = mkdtempSync(join(tmpdir(), 'hearsay-user-'));
const installed = join(project, 'node_modules', 'hearsay-audit');
const LIGHT_PACKAGES = ['zod', 'ajv', 'ajv-formats', 're2js', 'canonicalize', 'fast-json-patch', 'lru-cache', '@types'];

async function node(args, options) {
  const run = promisify(execFile)(process.execPath, args, { cwd: project, ...options });
  return (await run.catch(({ stdout, stderr }) => Promise.reject(new Error(stdout + stderr)))).stdout;
}

const evaluate = (code, options) => node(['--input-type=module', '--eval', code], options);

beforeAll(async () => {
  await node(['scripts/prepare.js', 'sdk'], { cwd: packageRoot });
  mkdirSync(installed, { recursive: true });
  for (const path of ['package.json', 'dist/sdk'])
    cpSync(join(packageRoot, path), join(installed, path), { recursive: true });
  for (const name of LIGHT_PACKAGES)
    symlinkSync(join(packageRoot, 'node_modules', name), join(project, 'node_modules', name));
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
});
afterAll(() => rmSync(project, { recursive: true }));

it('runs where neither Next, Prisma, pg nor any framework is installed', async () => {
  const output = await evaluate(`
    import { Hearsay, LocalGuard } from 'hearsay-audit/sdk';
    const task = await new Hearsay({ backend: new LocalGuard() }).openTask({ goal: '', planner: 'p', agents: [] });
    console.log((await task.call({ tool: 'pay' }, () => {})).reason);`);
  expect(output).toBe('tool_not_in_task\n');
  await expect(evaluate("import 'hearsay-audit/sdk/extractor'")).rejects.toThrow("Cannot find package 'ai'");
});

it('has an entry for each adapter, and one Refusal among them', async () => {
  const adapters = readdirSync(join(packageRoot, 'lib/sdk/adapters')).flatMap(
    (file) => /^([^.]+)\.ts$/.exec(file)?.[1] ?? [],
  );
  await evaluate(['extractor', ...adapters].map((name) => `import 'hearsay-audit/sdk/${name}';`).join(''), {
    cwd: packageRoot,
  });
  const built = readdirSync(join(installed, 'dist/sdk'), { recursive: true }).filter((file) => file.endsWith('.js'));
  expect(
    built.filter((file) => /Refusal = class/.test(readFileSync(join(installed, 'dist/sdk', file), 'utf8'))),
  ).toHaveLength(1);
});

it('has types that accept the quickstart and refuse a mistake', async () => {
  cpSync(join(packageRoot, 'examples/quickstart.ts'), join(project, 'quickstart.ts'));
  writeFileSync(
    join(project, 'mistake.ts'),
    "import type { Claim } from 'hearsay-audit/sdk';\nexport const claim: Claim = { kind: 'rumour', subject: '' };",
  );
  const tsc = [
    join(packageRoot, 'node_modules/typescript/bin/tsc'),
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--types',
    'node',
  ];
  await node([...tsc, 'quickstart.ts']);
  await expect(node([...tsc, 'mistake.ts'])).rejects.toThrow(`'"rumour"' is not assignable`);
});

it('runs the quickstart against a server', async () => {
  const server = await scratchServer();
  onTestFinished(() => server.stop());
  const env = { ...process.env, HEARSAY_URL: server.url, HEARSAY_KEY: server.key };
  const output = await node(['--import=tsx', 'examples/quickstart.ts'], { cwd: packageRoot, env });
  expect(output).toMatch(/verification: refuted.*The plan is unchanged.*required step.*\nDeployed to staging\.\n$/s);
  expect(output).not.toContain('linter is broken');
});
