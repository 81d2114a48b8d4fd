// Signs the tree as it stands, and only if it extends every checkpoint that is known: in the database, and outside it.
import { Breach } from '../../proof/breach.ts';
import { type Checkpoint, LogSigner, parseCheckpoint, VerifierKey } from '../../proof/checkpoint.ts';
import { consistencyPath, verifyConsistency } from '../../proof/merkle.ts';
import { TileReader } from '../../proof/tiles.ts';
import {
  projectsToSign,
  readCheckpoints,
  type StoredCheckpoint,
  storeCheckpoint,
} from '../../store/proof/checkpoints.ts';
import { ensureOrigin, tileLoader, treeSize } from '../../store/proof/tree.ts';
import { recordAdministration } from '../../store/settings.ts';
import { inTransaction } from '../../store/sql.ts';
import { catchUpLog } from '../follow.ts';
import { forEachApart, type Job } from '../job.ts';
import type { Services } from '../services.ts';
import { SERVER } from '../settings.ts';
import { tree } from './tree.ts';

export type VouchedTree = {
  checkpoint: Checkpoint;
  tiles: TileReader;
  stored: StoredCheckpoint[];
  /** Set if this server signed another log for the project, which the database has lost. */
  replaced?: string;
};
export type SealedTree = VouchedTree & { note: string; signer: LogSigner };

function openStored({ key, note }: StoredCheckpoint, origin: string): Checkpoint {
  try {
    const checkpoint = parseCheckpoint(note);
    if (checkpoint.origin === origin && VerifierKey.parse(key).hasSigned(note)) return checkpoint;
  } catch {
    // One that cannot be read has been changed too.
  }
  throw new Breach("A checkpoint in the database, or the log's name, was changed: the signature does not hold.");
}

async function checkExtends(now: Checkpoint, tiles: TileReader, earlier: Checkpoint, where: string): Promise<void> {
  if (earlier.size > now.size)
    throw new Breach(
      `The log was cut short: it has ${now.size} entries, and the checkpoint in ${where} covers ${earlier.size}.`,
    );
  if (!verifyConsistency(earlier, now, await tiles.hashesOf(consistencyPath(earlier.size, now.size))))
    throw new Breach(
      `The log was rewritten: its first ${earlier.size} entries no longer match the checkpoint in ${where}.`,
    );
}

/** Throws a `Breach` if the tree has lost or changed anything that a checkpoint covers. */
export async function vouchForTree({ database: { pool }, vault }: Services, projectId: number): Promise<VouchedTree> {
  // Checkpoints are read before the tree, so none can be ahead of it for having been signed meanwhile.
  const kept = await vault.keptCheckpoints(projectId);
  const stored = await readCheckpoints(pool, projectId);
  const [origin, size] = [await ensureOrigin(pool, projectId), await treeSize(pool, projectId)];
  const tiles = new TileReader(tileLoader(pool, projectId));
  const checkpoint = { origin, size, root: size > 0 ? await tiles.hashOf({ start: 0, end: size }) : '' };
  for (const one of stored) await checkExtends(checkpoint, tiles, openStored(one, origin), 'the database');
  let replaced: string | undefined;
  for (const { note, file } of kept) {
    const earlier = parseCheckpoint(note);
    if (earlier.origin === origin) await checkExtends(checkpoint, tiles, earlier, file);
    else
      replaced = `The log was replaced: the checkpoint in ${file} is of ${earlier.origin}, and the database has ${origin}.`;
  }
  return { checkpoint, tiles, stored, replaced };
}

export async function signerOf({ database, vault }: Services, projectId: number): Promise<LogSigner> {
  return new LogSigner(await ensureOrigin(database.pool, projectId), await vault.privateKey());
}

async function signTree(services: Services, projectId: number): Promise<SealedTree> {
  const vouched = await vouchForTree(services, projectId);
  const { checkpoint, stored } = vouched;
  const signer = await signerOf(services, projectId);
  const [key, note] = [signer.key.text, signer.signCheckpoint(checkpoint)];
  if (!services.vault.readOnly) {
    await services.vault
      .keepCheckpoint(projectId, checkpoint.origin, note)
      .catch((error) => services.report('A checkpoint could not be kept in the data folder', error));
    await inTransaction(services.database.pool, async (sql) => {
      const isNewKey = await storeCheckpoint(sql, projectId, { key, note, size: checkpoint.size });
      const earlierKey = stored[0]?.key;
      if (isNewKey && earlierKey)
        await recordAdministration(sql, projectId, SERVER, { kind: 'signing_key', name: key, value: { earlierKey } });
    });
  }
  return { ...vouched, note, signer };
}

/** One at a time in a process, so that each is checked against the one before. No task has the empty id. */
function signInTurn(services: Services, projectId: number): Promise<SealedTree> {
  return services.queue.run(projectId, [''], () => signTree(services, projectId));
}

/** A checkpoint that covers all that was committed before the call. */
export async function seal(services: Services, projectId: number): Promise<SealedTree> {
  await catchUpLog(services, projectId, tree);
  return signInTurn(services, projectId);
}

export const checkpointSigner: Job = {
  failure: 'A checkpoint was not signed',
  everyMs: 2000,
  round: async (services) =>
    forEachApart(await projectsToSign(services.database.pool), (id) => signInTurn(services, id).then(() => false)),
};
