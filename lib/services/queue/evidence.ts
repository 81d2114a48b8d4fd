import { hash } from 'node:crypto';
import { HearsayError } from '../../protocol/errors.ts';
import { EVIDENCE_FILE_BYTES, heldSource, isHeldSource, parseHeldSource } from '../../protocol/evidence-source.ts';
import { type Evidence, nameSchema } from '../../protocol/fields.ts';
import type { EvidenceFile } from '../../protocol/queue.ts';
import { findEvents } from '../../store/log.ts';
import { addFile, findFileName } from '../../store/queue/evidence-files.ts';
import type { Sql } from '../../store/sql.ts';
import type { Caller } from '../caller.ts';
import { openTask } from '../reading.ts';
import type { Services } from '../services.ts';

const MOST_FILES_A_TASK = 100;
const LONGEST_NAME = 200;

export async function storeFile(services: Services, caller: Caller, task: string, file: File): Promise<EvidenceFile> {
  if (file.size > EVIDENCE_FILE_BYTES)
    throw new HearsayError('too_large', `The file is larger than the limit of ${EVIDENCE_FILE_BYTES / 2 ** 20} MiB.`);
  await openTask(services, caller, task);
  const { pool } = services.database;
  const body = Buffer.from(await file.arrayBuffer());
  const key = { projectId: caller.project.id, task, sha256: hash('sha256', body) };
  const given = file.name.slice(-LONGEST_NAME).toWellFormed();
  await addFile(pool, key, { name: given, body, by: caller.actor }, MOST_FILES_A_TASK);
  const name = await findFileName(pool, key);
  if (name === undefined)
    throw new HearsayError('invalid_input', `The task has reached its limit of ${MOST_FILES_A_TASK} files.`);
  return { source: heldSource({ kind: 'file', task, id: key.sha256 }), sha256: key.sha256, name, bytes: body.length };
}

/** The item as it goes on the record, or what is wrong with it. */
async function checkItem(sql: Sql, projectId: number, task: string, item: Evidence): Promise<Evidence | string> {
  if (!isHeldSource(item.source)) return item;
  const held = parseHeldSource(item.source);
  if (!held || !nameSchema.safeParse(held.task).success)
    return 'must look like hearsay:event/{task}/{id} or hearsay:file/{task}/{sha256}';
  if (held.kind === 'event') return (await findEvents(sql, projectId, [held]))[0] ? item : 'there is no such event';

  // A file is erased with its task, so a review of another task could neither count on it nor erase it.
  const mayExist = held.task === task && /^[\da-f]{64}$/.test(held.id);
  const name = mayExist ? await findFileName(sql, { projectId, task, sha256: held.id }) : undefined;
  if (name === undefined) return "no such file was uploaded to this request's task";
  return { source: item.source, excerpt: item.excerpt ?? name, sha256: held.id };
}

/** Throws unless each event and file that is cited exists. A file gets its hash, and its name as the default excerpt. */
export async function checkEvidence(
  { database }: Services,
  { project }: Caller,
  task: string,
  evidence: Evidence[],
): Promise<Evidence[]> {
  const checked: Evidence[] = [];
  for (const [index, item] of evidence.entries()) {
    const result = await checkItem(database.pool, project.id, task, item);
    const path = `evidence[${index}].source`;
    if (typeof result === 'string') throw new HearsayError('invalid_input', `${path}: ${result}`, path);
    checked.push(result);
  }
  return checked;
}
