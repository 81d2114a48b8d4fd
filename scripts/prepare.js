// Brings a checkout up to date: `node scripts/prepare.js [--force] [target]`. Each step is skipped when its inputs
// are unchanged. This file is JavaScript on Node's own modules because it runs before anything is installed.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const STAMPS = join('node_modules', '.cache', 'hearsay');
const { values: flags, positionals } = parseArgs({ options: { force: { type: 'boolean' } }, allowPositionals: true });

/** Each target, as the steps that it takes in order. */
const TARGETS = {
  packages: [install],
  client: [install, generateClient],
  store: [install, generateClient, bundleWorkers],
  server: [install, generateClient, bundleWorkers, bundleCommand],
  sdk: [install, buildSdk],
  all: [install, generateClient, bundleWorkers, bundleCommand, buildSdk, buildDashboard],
};

function install() {
  // npm writes this file last. Without it, whatever is there may be half a package, which only `ci` clears away.
  const command = existsSync('node_modules/.package-lock.json') ? 'install --no-save' : 'ci';
  // The build needs the devDependencies, which NODE_ENV=production would leave out. An npm that is packing this folder,
  // or installing it elsewhere, hands down its own flags.
  const options = '--include=dev --no-global --no-dry-run --no-audit --no-fund';
  whenChanged('install', ['package-lock.json'], 'node_modules', () =>
    execSync(`npm ${command} ${options}`, { stdio: ['ignore', 2, 2] }),
  );
}

function generateClient() {
  // `generate` never runs the schema engine, but downloads it from outside the registry unless it is given a path.
  whenChanged('client', ['package-lock.json', 'prisma/schema'], 'lib/store/generated/client.ts', () =>
    runNode(['node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
      CHECKPOINT_DISABLE: '1',
    }),
  );
}

async function bundleWorkers() {
  await bundle('lib/store/database/embedded/worker.ts', 'dist/embedded-worker.js');
  await bundle('lib/services/bulk/worker.ts', 'dist/bulk-worker.js');
  await bundle('lib/services/imports/worker.ts', 'dist/import-worker.js');
}

function bundleCommand() {
  return bundle('lib/cli/main.ts', 'dist/cli.js');
}

function buildSdk() {
  const inputs = [
    'package-lock.json',
    'tsconfig.sdk.json',
    'scripts/bundle-sdk.js',
    'lib/sdk',
    'lib/redteam',
    'lib/protocol',
    'lib/guard',
  ];
  const build = () => {
    rmSync('dist/sdk', { recursive: true, force: true });
    runNode(['scripts/bundle-sdk.js']);
    runNode(['node_modules/typescript/bin/tsc', '--project', 'tsconfig.sdk.json']);
  };
  whenChanged('sdk', inputs, 'dist/sdk/index.js', build, flags.force);
}

function buildDashboard() {
  const settings = ['package-lock.json', 'tsconfig.json', 'next.config.js', 'postcss.config.mjs'];
  const sources = ['app', 'components', 'public', 'lib/protocol', 'lib/guard'];
  const build = () => {
    runNode(['node_modules/next/dist/bin/next', 'build'], { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
    // Next notes here where it was built. A server has no use for that, and a package should not give it away.
    const manifest = '.next/required-server-files.json';
    writeFileSync(manifest, readFileSync(manifest, 'utf8').replaceAll(JSON.stringify(process.cwd()), '"."'));
  };
  whenChanged('dashboard', [...settings, ...sources], '.next/BUILD_ID', build, flags.force);
}

/** Bundling is quicker than finding out whether it is needed. */
async function bundle(entry, outfile) {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20',
    write: false,
  });
  // A process that is just starting must not read half a file.
  const draft = `${outfile}.${process.pid}`;
  mkdirSync('dist', { recursive: true });
  writeFileSync(draft, outputFiles[0].contents, { mode: 0o755 });
  renameSync(draft, outfile);
}

function whenChanged(name, inputs, output, run, force = false) {
  const stamp = join(STAMPS, name);
  const digest = digestOf(inputs);
  if (!force && existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  run();
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, digest);
}

function digestOf(paths) {
  const hash = createHash('sha256');
  for (const file of paths.filter(existsSync).flatMap(filesUnder)) {
    if (!file.endsWith('.test.ts')) hash.update(`${file}\0`).update(readFileSync(file));
  }
  return hash.digest('hex');
}

function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

/** Progress goes to stderr, so that stdout is the server's own. */
function runNode(args, env) {
  execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2], env: { ...process.env, ...env } });
}

/**
 * npm runs `prepare` to pack this folder or install it elsewhere, which needs the build. It also runs it after installing
 * this folder's own packages, which does not.
 */
function followsOwnInstall() {
  const { npm_lifecycle_event: event, npm_command: command, npm_config_local_prefix: project } = process.env;
  return event === 'prepare' && ['ci', 'install'].includes(command) && project === process.cwd() && !isGlobal();
}

function isGlobal() {
  return process.env.npm_config_global === 'true';
}

/** From a git URL, npm would link the global package to its temporary clone, delete the clone, and report success. */
function refuseDanglingInstall() {
  const { _PACOTE_NO_PREPARE_: isClone, npm_config_install_links: copies } = process.env;
  if (isClone && isGlobal() && copies !== 'true')
    throw new Error('To install globally from a git URL, add --install-links: without it npm leaves a broken link.');
}

try {
  refuseDanglingInstall();
  const [target = 'all'] = positionals;
  if (!Object.hasOwn(TARGETS, target)) throw new Error(`The targets are ${Object.keys(TARGETS).join(', ')}.`);
  if (!followsOwnInstall()) for (const step of TARGETS[target]) await step();
} catch (error) {
  console.error(`Set-up failed. ${error.message}`);
  process.exitCode = 1;
}
