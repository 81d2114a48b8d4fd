// Reads entries with their content and proofs, a bounded batch at a time, holding no connection in between.
import type { OpenedEntry } from '../../proof/entry.ts';
import { ShownErasures } from '../../proof/erasure.ts';
import type { Line } from '../../proof/export-format.ts';
import type { Extent } from '../../proof/log-verifier.ts';
import { consistencyPath, inclusionPath } from '../../proof/merkle.ts';
import { ProofWalk } from '../../proof/proof-walk.ts';
import { readEntries } from '../../store/project-log.ts';
import { findPosition, openEntries, readSegments } from '../../store/proof/entries.ts';
import type { Sql } from '../../store/sql.ts';
import { giveWay } from '../pace/give-way.ts';
import type { Services } from '../services.ts';
import { type SealedTree, seal } from './seal.ts';

const ENTRIES_A_READ = 256;
const SEGMENTS_A_READ = 500;

type Range = { from: number; to: number };

async function readOpened(sql: Sql, projectId: number, origin: string, range: Range): Promise<OpenedEntry[]> {
  return openEntries(sql, projectId, origin, await readEntries(sql, projectId, { ...range, bodies: true }));
}

async function* rangesOf(sql: Sql, projectId: number, { task, entries }: Extent): AsyncGenerator<Range> {
  if (task === null) return yield { from: 0, to: entries };
  for (let seq = 1; seq <= entries; ) {
    const segments = await readSegments(sql, projectId, task, seq, SEGMENTS_A_READ);
    if (segments.length === 0) return;
    for (const { start, firstSeq, count } of segments) {
      yield { from: start, to: start + Math.min(count, entries + 1 - firstSeq) };
      seq = firstSeq + count;
    }
  }
}

/** Undefined if the log has no such entry, which the verifier then reports. */
async function proveErasure(
  services: Services,
  projectId: number,
  sealed: SealedTree,
  version: number,
): Promise<Line | undefined> {
  const { pool } = services.database;
  const { origin, size } = sealed.checkpoint;
  const isCovered = ((await findPosition(pool, projectId, '', version)) ?? size) < size;
  const { checkpoint, note, tiles } = isCovered ? sealed : await seal(services, projectId);
  const from = await findPosition(pool, projectId, '', version);
  if (from === undefined || from >= checkpoint.size) return undefined;
  const [opened] = await readOpened(pool, projectId, origin, { from, to: from + 1 });
  return {
    ...(opened as OpenedEntry),
    ahead: isCovered || { checkpoint: note, proof: await tiles.hashesOf(consistencyPath(size, checkpoint.size)) },
    proof: await tiles.hashesOf(inclusionPath(from, { start: 0, end: checkpoint.size })),
  };
}

export async function* provedEntries(
  services: Services,
  projectId: number,
  sealed: SealedTree,
  extent: Extent,
): AsyncGenerator<Line[]> {
  const { pool } = services.database;
  const walk = new ProofWalk(sealed.checkpoint);
  const shown = new ShownErasures<true>();
  for await (let { from, to } of rangesOf(pool, projectId, extent)) {
    while (from < to) {
      const lines: Line[] = [];
      const range = { from, to: Math.min(to, from + ENTRIES_A_READ) };
      for (const opened of await readOpened(pool, projectId, sealed.checkpoint.origin, range)) {
        await giveWay();
        const { erasedBy } = opened;
        if (erasedBy !== undefined && !shown.get(erasedBy)) {
          const erasure = await proveErasure(services, projectId, sealed, erasedBy);
          if (erasure) lines.push(erasure);
          shown.add(erasedBy, true);
        }
        lines.push({ ...opened, proof: await sealed.tiles.hashesOf(walk.pathTo(from++)) });
      }
      yield lines;
    }
  }
}
