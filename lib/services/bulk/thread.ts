import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Pool } from 'pg';
import { HearsayError } from '../../protocol/errors.ts';
import { packageRoot } from '../../store/database/package-root.ts';
import { log } from '../../telemetry/log.ts';
import type { Notices } from '../record/recorder.ts';
import { type Lender, lendPool } from './lent-pool.ts';
import { link } from './link.ts';
import type { Performer, WorkName } from './work.ts';

const WORKER_FILE = join(packageRoot, 'dist', 'bulk-worker.js');
/** Four times V8's default, so that a slice is done with before the collector would move it to the old generation. */
const YOUNG_GENERATION_MB = 192;

/** The thread that does bulk work. It starts when it is first needed, and again after a crash. */
export class BulkThread implements Performer {
  private running: { worker: Worker; remote: Performer } | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly notices: Notices,
  ) {}

  perform(name: WorkName, ...values: unknown[]): Promise<unknown> {
    this.running ??= this.start();
    return this.running.remote.perform(name, ...values);
  }

  async close(): Promise<void> {
    await this.running?.worker.terminate();
  }

  private start(): { worker: Worker; remote: Performer } {
    const worker = new Worker(WORKER_FILE, {
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    const { recall, ...lender } = lendPool(this.pool);
    const remote = link<Performer, Lender & Notices>(worker, { ...lender, ...this.notices });
    worker.on('error', (error) => log.error({ error }, 'The bulk thread stopped, and restarts when next needed'));
    worker.on('exit', () => {
      this.running = undefined;
      recall();
      remote.$close(new HearsayError('unavailable', 'The work was cut short. Send it again; nothing is stored twice.'));
    });
    return { worker, remote };
  }
}
