// The full check of the live record: run by the server, or here on its database.
import { setTimeout as sleep } from 'node:timers/promises';
import { Breach } from '../proof/breach.ts';
import { verifyConsistency } from '../proof/merkle.ts';
import { checkSameLog, type Pinned, REWRITTEN } from '../proof/verify-export.ts';
import { HearsayError } from '../protocol/errors.ts';
import type { CheckProgress, CheckResult, Consistency, Integrity } from '../protocol/integrity.ts';
import { HttpClient } from '../sdk/http.ts';
import { checkProject } from '../services/proof/check.ts';
import { proveConsistency } from '../services/proof/proofs.ts';
import { runToEnd } from '../services/proof/run-to-end.ts';
import { vouchForTree } from '../services/proof/seal.ts';
import { readCheckpoints } from '../store/proof/checkpoints.ts';
import { storeResult } from '../store/proof/checks.ts';
import { withProjects } from './projects.ts';
import { counted, print, printFailure, showProgress } from './terminal.ts';

type Checked = {
  result: CheckResult;
  /** The stored checkpoints. The check has seen that the tree extends each. */
  notes: string[];
  prove: (from: number, to: number) => Promise<Consistency>;
};

const POLL_MS = 300;

function show({ stage, done, total }: CheckProgress): void {
  showProgress(stage === 'waiting' ? 'Waiting for the server' : `Checking the ${stage}: ${done} of ${total}`);
}

async function report({ result, notes, prove }: Checked, { key, earlier }: Pinned): Promise<void> {
  const { breach, head, entries, erased, tasks } = result;
  showProgress('');
  if (breach !== null || !head) throw new Breach(String(breach));
  if (key && (key.name !== head.origin || !notes.some((note) => key.hasSigned(note))))
    throw new Breach(`The pinned key has signed no checkpoint of ${head.origin} that the database holds.`);
  if (earlier) {
    checkSameLog(earlier, head);
    if (!verifyConsistency(earlier, head, (await prove(earlier.size, head.size)).proof)) throw new Breach(REWRITTEN);
  }
  print(`Verified ${counted(entries, 'entry', 'entries')}, and the tables of ${counted(tasks, 'task')}.`);
  if (erased > 0) print(`The content of ${counted(erased, 'entry', 'entries')} was erased, on the record.`);
  print(`Log:  ${head.origin}, size ${head.size}`);
  print(`Root: ${head.root}`);
  if (notes.length === 0)
    print('Not proved: that the log is as it was written. The database holds no signed checkpoint of it.');
  if (earlier) print(`The log extends the earlier checkpoint, of size ${earlier.size}.`);
}

export async function verifyThroughServer(pinned: Pinned): Promise<void> {
  const client = new HttpClient();
  let integrity = await client.call<Integrity>('POST', '/api/v1/integrity/checks');
  while (integrity.running) {
    show(integrity.running);
    await sleep(POLL_MS);
    integrity = await client.call<Integrity>('GET', '/api/v1/integrity');
  }
  const checked: Checked = {
    result: integrity.lastCheck as CheckResult,
    notes: integrity.checkpoints.map(({ checkpoint }) => checkpoint),
    prove: (from, to) => client.call('GET', `/api/v1/integrity/consistency?from=${from}&to=${to}`),
  };
  await report(checked, pinned);
}

export function verifyDatabase(pinned: Pinned, slug: string | undefined): Promise<void> {
  // A key or a checkpoint is of one log, which it names.
  const only = slug ?? (pinned.key?.name ?? pinned.earlier?.origin)?.split('/')[1];
  return withProjects(only, async (services, { id }) => {
    const { pool } = services.database;
    const result = await runToEnd(checkProject(services, id), show);
    await storeResult(pool, id, result);
    const checked: Checked = {
      result,
      notes: (await readCheckpoints(pool, id)).map(({ note }) => note),
      prove: async (from, to) => proveConsistency(await vouchForTree(services, id), from, to),
    };
    await report(checked, pinned).catch((error) => {
      if (!(error instanceof HearsayError)) throw error;
      printFailure(`error: ${error.message}`);
    });
  });
}
