import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import manifest from '#package' with { type: 'json' };
import { packageRoot } from '../../lib/store/database/package-root.ts';

const UNWANTED = /\.map$|\.test\.|(?<!\.d)\.tsx?$|^\.next\/(cache|dev)\//;
/** Next needs these, and leaves it to us to install them. */
const PEERS_OF_NEXT = ['react', 'react-dom'];

/** An installed package holds no sources and no path of the machine that built it, and depends on just what it loads. */
export async function checkContents(folder: string): Promise<void> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (file) => !file.startsWith('node_modules') && statSync(join(folder, file)).isFile(),
  );
  for (const file of files) {
    assert.doesNotMatch(file, UNWANTED);
    const text = readFileSync(join(folder, file), 'utf8');
    assert(![`"${packageRoot}"`, `"${packageRoot}/`].some((path) => text.includes(path)), `${file} names the checkout`);
  }

  const { metafile } = await build({
    entryPoints: files.filter((file) => /^dist\/.*\.js$/.test(file)).map((file) => join(folder, file)),
    tsconfigRaw: {},
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    outdir: 'unwritten',
    write: false,
    metafile: true,
  });
  const loaded = Object.values(metafile.inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ external, path }) => external && !isBuiltin(path))
    .map(({ path }) => path.split('/', path.startsWith('@') ? 2 : 1).join('/'))
    .filter((name) => !(name in manifest.peerDependencies));
  assert.deepEqual([...new Set([...loaded, ...PEERS_OF_NEXT])].sort(), Object.keys(manifest.dependencies).sort());
}
