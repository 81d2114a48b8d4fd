import { type Entry, leafOf } from '../../proof/entry.ts';
import { consistencyPath, inclusionPath } from '../../proof/merkle.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { Consistency, Inclusion } from '../../protocol/integrity.ts';
import { eventWithId } from '../../store/log.ts';
import { readEntries } from '../../store/project-log.ts';
import { findPosition, openEntries } from '../../store/proof/entries.ts';
import { escapeId, type Sql } from '../../store/sql.ts';
import type { VouchedTree } from './seal.ts';

function checkAtMost(path: string, value: number, most: number): void {
  if (value > most) throw new HearsayError('invalid_input', `${path}: must be at most ${most}, for this tree`, path);
}

export async function proveConsistency(
  { checkpoint, tiles }: VouchedTree,
  from: number,
  to: number = checkpoint.size,
): Promise<Consistency> {
  checkAtMost('to', to, checkpoint.size);
  if (from > to)
    throw new HearsayError('invalid_input', `The earlier checkpoint covers ${from} entries, and the later only ${to}.`);
  return { from, to, proof: await tiles.hashesOf(consistencyPath(from, to)) };
}

export async function proveInclusion(
  sql: Sql,
  projectId: number,
  { checkpoint, tiles }: VouchedTree,
  position: number,
  size: number = checkpoint.size,
): Promise<Inclusion> {
  checkAtMost('size', size, checkpoint.size);
  checkAtMost('position', position, size - 1);
  const rows = await readEntries(sql, projectId, { from: position, to: position + 1, bodies: false });
  const [opened] = await openEntries(sql, projectId, checkpoint.origin, rows);
  const proof = await tiles.hashesOf(inclusionPath(position, { start: 0, end: size }));
  return { position, size, leaf: leafOf(opened?.entry as Entry), proof };
}

export async function positionOfEvent(sql: Sql, projectId: number, task: string, id: string): Promise<number> {
  const { rows } = await sql.query(`SELECT seq FROM ${eventWithId('$2', '$3')}`, [projectId, task, escapeId(id)]);
  if (!rows[0]) throw new HearsayError('unknown_event', 'There is no such event.');
  const position = await findPosition(sql, projectId, task, rows[0].seq);
  if (position === undefined) throw new HearsayError('unavailable', 'The event is not in the tree yet. Try again.');
  return position;
}
