import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../lib/store/database/package-root.ts';
import { run } from './run.ts';

const PROGRAM = `
import { runRedteam } from 'hearsay-audit/redteam';
import { type Claim, Hearsay, LocalGuard } from 'hearsay-audit/sdk';

// @ts-expect-error: it compiles only if the types are lost
export const claim: Claim = { kind: 'rumour', subject: '' };

const task = await new Hearsay({ backend: new LocalGuard() }).openTask({ goal: '', planner: 'p', agents: [] });
const allowed = (await task.call({ tool: 'pay' }, () => true)) === true;
console.log(JSON.stringify({ allowed, passed: (await runRedteam({ episodes: 1 })).passed }));
`;

const ADAPTERS = readdirSync(join(packageRoot, 'lib/sdk/adapters')).flatMap(
  (file) => /^([^.]+)\.ts$/.exec(file)?.[1] ?? [],
);

/** The entries that need a framework, which a user of each would have installed. */
const WITH_PEERS = ['redteam/model', 'sdk/extractor', ...ADAPTERS.map((name) => `sdk/${name}`)];

/** Compiles and runs a program in a project that has installed the package. */
export async function checkConsumer(project: string): Promise<void> {
  const node = (...args: string[]): Promise<string> => run(process.execPath, args, { cwd: project });
  const types = ['--types', 'node', '--typeRoots', join(packageRoot, 'node_modules/@types')];
  const tsc = (...args: string[]): Promise<string> =>
    node(join(packageRoot, 'node_modules/typescript/bin/tsc'), '--strict', '--target', 'es2022', ...types, ...args);
  writeFileSync(join(project, 'program.ts'), PROGRAM);
  writeFileSync(
    join(project, 'entries.ts'),
    WITH_PEERS.map((entry, index) => `export * as entry${index} from 'hearsay-audit/${entry}';`).join('\n'),
  );
  for (const module of ['nodenext', 'preserve']) {
    const resolution = ['--module', module, '--moduleResolution', module === 'preserve' ? 'bundler' : module];
    await tsc(...resolution, 'program.ts');
    await tsc(...resolution, '--skipLibCheck', '--noEmit', 'entries.ts');
  }
  assert.deepEqual(JSON.parse(await node('program.js')), { allowed: false, passed: true });
}
