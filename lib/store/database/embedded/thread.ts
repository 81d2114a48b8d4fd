import { join } from 'node:path';
import { type MessagePort, Worker } from 'node:worker_threads';
import { log } from '../../../telemetry/log.ts';
import { packageRoot } from '../package-root.ts';
import type { WorkerCommand, WorkerReport } from './worker.ts';

const WORKER_FILE = join(packageRoot, 'dist', 'embedded-worker.js');

/** The thread that runs a cluster. After a crash, the next connection starts another. */
export class DatabaseThread {
  readonly #dir: string;
  #running: Promise<Worker> | undefined;
  #onLost: (() => void) | undefined;

  constructor(dir: string) {
    this.#dir = dir;
  }

  start(): Promise<Worker> {
    this.#running ??= this.#spawn();
    return this.#running;
  }

  /** `onLost` is called only once the thread is gone, so that callers queued for the connection get the next one. */
  async attach(port: MessagePort, onLost: () => void): Promise<void> {
    const worker = await this.start();
    this.#onLost = onLost;
    worker.postMessage({ connect: port } satisfies WorkerCommand, [port]);
  }

  /** Resolves once nothing can write to the cluster. */
  async stop(): Promise<void> {
    const worker = await this.#running?.catch(() => undefined);
    if (!worker) return;
    await new Promise((resolve) => worker.once('exit', resolve).postMessage('close' satisfies WorkerCommand));
  }

  #spawn(): Promise<Worker> {
    return new Promise((resolve, reject) => {
      let ready = false;
      const lines: string[] = [];
      const worker = new Worker(WORKER_FILE, {
        workerData: this.#dir,
        // The bundle needs none of the loaders that this process may have been started with.
        execArgv: [],
        // Postgres's limit on recursion cannot see the thread's stack, and overflowing that is a crash.
        resourceLimits: { stackSizeMb: 64 },
      });
      worker.on('message', (report: WorkerReport) => {
        if (report === 'ready') {
          ready = true;
          resolve(worker);
        } else {
          lines.push(report.log);
          lines.splice(0, lines.length - 5);
        }
      });
      worker.on('error', (error) => lines.push(error.message));
      worker.on('exit', (code) => {
        this.#running = undefined;
        this.#onLost?.();
        const cause = lines.join(' ').replace(/\s+/g, ' ');
        if (!ready) reject(new Error(`The embedded database in ${this.#dir} did not start: ${cause}`));
        else if (code !== 0) log.error({ cause }, 'The embedded database stopped, and restarts when next needed');
      });
    });
  }
}
