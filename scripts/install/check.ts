// `npm run test:install`: installs the package as users do, outside the checkout, and uses it. It needs the registry.
import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '../../lib/store/database/package-root.ts';
import { checkConsumer } from './consumer.ts';
import { checkContents } from './contents.ts';
import { checkDataKept, checkProduct } from './product.ts';
import { run } from './run.ts';

const NOBODY = { uid: 65_534, gid: 65_534 };
const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];

const scratch = mkdtempSync(join(tmpdir(), 'hearsay-install-'));
chmodSync(scratch, 0o755);

function folder(name: string): string {
  const path = join(scratch, name);
  mkdirSync(path);
  return path;
}

/** Under root, another user runs it, and so can write nothing where it is installed. */
async function globallyFromTarball(): Promise<void> {
  const packed = await run('npm', ['pack', '--silent', '--pack-destination', scratch], { cwd: packageRoot });
  const prefix = join(scratch, 'prefix');
  const install = (): Promise<string> =>
    run('npm', [...INSTALL, '--global', '--prefix', prefix, `./${packed.trim()}`], { cwd: scratch });
  const user = process.getuid?.() === 0 ? NOBODY : undefined;
  const installed = { bin: join(prefix, 'bin/hearsay'), cwd: folder('home'), ...user };
  if (user) chownSync(installed.cwd, user.uid, user.gid);

  await install();
  await checkContents(join(prefix, 'lib/node_modules/hearsay-audit'));
  await checkProduct(installed);
  rmSync(prefix, { recursive: true });
  await install();
  await checkDataKept(installed);
  console.log(
    `A global install from the tarball works${user ? ' for another user' : ''}, and a new one keeps the data.`,
  );
}

/** The repository holds the files as they are now, committed or not. */
async function locallyFromGit(): Promise<void> {
  const repository = folder('hearsay.git');
  const git = (...args: string[]): Promise<string> =>
    run('git', ['--git-dir', repository, '--work-tree', packageRoot, ...args], { cwd: packageRoot });
  await run('git', ['init', '--bare'], { cwd: repository });
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--no-gpg-sign', '-m', 'Test');

  const project = folder('project');
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
  await run('npm', [...INSTALL, `git+${pathToFileURL(repository)}`], { cwd: project });
  await checkContents(join(project, 'node_modules/hearsay-audit'));
  await checkConsumer(project);
  await checkProduct({ bin: join(project, 'node_modules/.bin/hearsay'), cwd: project });
  console.log('A local install from a git URL works, and the SDK imports with its types.');
}

for (const result of await Promise.allSettled([globallyFromTarball(), locallyFromGit()])) {
  if (result.status === 'fulfilled') continue;
  console.error(result.reason);
  process.exitCode = 1;
}
rmSync(scratch, { recursive: true });
