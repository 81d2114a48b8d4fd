// One entry for the index, the extractor, each adapter and the adversarial test. They share chunks, so
// `instanceof Refusal` holds across them.
import { readdirSync } from 'node:fs';
import { build } from 'esbuild';

const ENTRY = /^(index|extractor|adapters[\\/][^\\/.]+)\.ts$/;

await build({
  entryPoints: [
    ...readdirSync('lib/sdk', { recursive: true })
      .filter((file) => ENTRY.test(file))
      .map((file) => `lib/sdk/${file}`),
    ...['index', 'model'].map((name) => ({ in: `lib/redteam/${name}.ts`, out: `redteam/${name}` })),
  ],
  outbase: 'lib/sdk',
  outdir: 'dist/sdk',
  chunkNames: 'chunks/[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
});
