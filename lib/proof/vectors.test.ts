// The published vectors of transparency-dev/merkle and of RFC 8785, from `merkle` and `jcs` in the folder VECTORS_DIR.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { canonicalJson } from '../protocol/json-value.ts';
import { verifyConsistency, verifyInclusion } from './merkle.ts';

function vectorsIn(folder, { skip }) {
  if (!process.env.VECTORS_DIR) skip('VECTORS_DIR is not set');
  const dir = join(process.env.VECTORS_DIR, folder);
  const names = readdirSync(dir, { recursive: true }).filter((name) => name.endsWith('.json'));
  expect(names).not.toEqual([]);
  return names.map((name) => [name, JSON.parse(readFileSync(join(dir, name), 'utf8'))]);
}

test('inclusion proofs', (context) => {
  for (const [name, { leafIdx, treeSize, root, leafHash, proof, wantErr }] of vectorsIn('merkle/inclusion', context))
    expect(verifyInclusion(leafIdx, leafHash, { size: treeSize, root }, proof ?? []), name).toBe(!wantErr);
});

test('consistency proofs', (context) => {
  for (const [name, { size1, size2, root1, root2, proof, wantErr }] of vectorsIn('merkle/consistency', context))
    expect(verifyConsistency({ size: size1, root: root1 }, { size: size2, root: root2 }, proof ?? []), name).toBe(
      !wantErr,
    );
});

test('canonical JSON', (context) => {
  for (const [name, value] of vectorsIn('jcs/input', context))
    expect(canonicalJson(value), name).toBe(readFileSync(join(process.env.VECTORS_DIR, 'jcs/output', name), 'utf8'));
});
