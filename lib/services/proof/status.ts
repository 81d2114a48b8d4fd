import { Breach } from '../../proof/breach.ts';
import type { Integrity } from '../../protocol/integrity.ts';
import { readCheckpoints } from '../../store/proof/checkpoints.ts';
import { readCheck } from '../../store/proof/checks.ts';
import { TREE, treeSize } from '../../store/proof/tree.ts';
import { lagOf } from '../../store/sequence.ts';
import type { Services } from '../services.ts';
import { signerOf, vouchForTree } from './seal.ts';

function refusalOf(error: unknown): string {
  if (error instanceof Breach) return error.message;
  throw error;
}

export async function readIntegrity(services: Services, projectId: number): Promise<Integrity> {
  const { pool } = services.database;
  const stored = await readCheckpoints(pool, projectId);
  const entries = (await lagOf(pool, projectId, TREE)) + (await treeSize(pool, projectId));
  return {
    key: (await signerOf(services, projectId)).key.text,
    checkpoints: stored.map(({ key, note, size, signedAt, sentAt }) => ({
      checkpoint: note,
      key,
      size,
      root: note.split('\n')[2] ?? '',
      signedAt: signedAt.toISOString(),
      sentAt: sentAt?.toISOString() ?? null,
    })),
    uncovered: Math.max(0, entries - (stored[0]?.size ?? 0)),
    refusal: await vouchForTree(services, projectId).then(() => null, refusalOf),
    ...(await readCheck(pool, projectId)),
  };
}
