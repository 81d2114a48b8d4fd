import { EventEmitter, once } from 'node:events';
import type { Pool } from 'pg';
import { BulkRecorder, type Notices } from '../record/recorder.ts';
import { BulkThread } from './thread.ts';
import { type ArgumentsOf, type Performer, performerOf, type ResultOf, type WorkName } from './work.ts';

/** Has bulk work done: on this thread, until `moveToThread` gives it one of its own. */
export class Bulk {
  private performer: Performer & { close?(): Promise<void> };
  private running = 0;
  private readonly lulls: EventEmitter = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly pool: Pool,
    private readonly notices: Notices,
  ) {
    this.performer = performerOf(new BulkRecorder(pool, notices));
  }

  /** A server does this, so that no decision waits while bulk input is parsed or judged. */
  moveToThread(): void {
    this.performer = new BulkThread(this.pool, this.notices);
  }

  /** A large Buffer among the arguments is given away, and may be left empty. */
  run<Name extends WorkName>(name: Name, ...values: ArgumentsOf<Name>): ResultOf<Name> {
    this.running++;
    return this.performer.perform(name, ...values).finally(() => {
      if (--this.running === 0) this.lulls.emit('lull');
    }) as ResultOf<Name>;
  }

  /** Resolves once there is no bulk work, or after `mostMs`. */
  async lull(mostMs: number): Promise<void> {
    if (this.running === 0) return;
    await once(this.lulls, 'lull', { signal: AbortSignal.timeout(Math.ceil(mostMs)) }).catch(() => {});
  }

  async close(): Promise<void> {
    await this.performer.close?.();
  }
}
