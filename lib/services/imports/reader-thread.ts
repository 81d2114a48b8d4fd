// Files are parsed on another thread, so that a large or hostile one keeps no guard decision waiting.
import { once } from 'node:events';
import { join } from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import type { Reading } from '../../importers/pipeline/read-parts.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { ImportOptions } from '../../protocol/imports.ts';
import { packageRoot } from '../../store/database/package-root.ts';
import type { ReadAnswer, ReadOrder } from './worker.ts';

const WORKER_FILE = join(packageRoot, 'dist', 'import-worker.js');
const HEAP_MB = 2048;
const IDLE_MS = 60_000;

type Thread = { worker: Worker; stopped: AbortSignal; files: number; idle?: NodeJS.Timeout };

let current: Thread | undefined;

function start(): Thread {
  const worker = new Worker(WORKER_FILE, { execArgv: [], resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  const stopping = new AbortController();
  worker.on('error', (error) => stopping.abort(error)).on('exit', () => stopping.abort());
  worker.unref();
  return { worker, stopped: stopping.signal, files: 0 };
}

function failureOf(reason: NodeJS.ErrnoException): Error {
  if (reason.code !== 'ERR_WORKER_OUT_OF_MEMORY') return reason;
  return new HearsayError(
    'too_large',
    'The files being imported need more memory than the server allows. Use `hearsay import`, which reads them itself.',
  );
}

export async function* readOnThread(file: Buffer, options: ImportOptions): AsyncGenerator<Reading> {
  if (!current || current.stopped.aborted) current = start();
  const thread = current;
  const { port1: port, port2 } = new MessageChannel();
  clearTimeout(thread.idle);
  thread.files++;
  try {
    thread.worker.postMessage({ port: port2, file, options } satisfies ReadOrder, [port2]);
    for (;;) {
      port.postMessage('next');
      const [{ reading, problem, error }] = (await once(port, 'message', { signal: thread.stopped }).catch(() => {
        throw failureOf(thread.stopped.reason);
      })) as [ReadAnswer];
      if (problem) throw new HearsayError(problem.code, problem.message, problem.path);
      if (error) throw error;
      if (!reading) return;
      yield reading;
    }
  } finally {
    port.close();
    if (--thread.files === 0) thread.idle = setTimeout(() => retire(thread), IDLE_MS).unref();
  }
}

/** Gives its memory back. */
function retire(thread: Thread): void {
  if (current === thread) current = undefined;
  void thread.worker.terminate();
}
