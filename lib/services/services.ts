import type { Database } from '../store/database/open.ts';
import { Vault } from '../store/proof/vault.ts';
import { Bulk } from './bulk/bulk.ts';
import { Intake } from './intake/intake.ts';
import { JobRunner } from './job.ts';
import { eventBacklog, traceBacklog } from './record/backlog.ts';
import { Recorder } from './record/recorder.ts';

/**
 * What one server process keeps. All of it but the database and the vault can be lost at any moment. It records
 * decisions, reviews and erasures itself, and leaves all other input to `bulk`.
 */
export class Services extends Recorder {
  readonly intake: Intake = new Intake();
  readonly jobs: JobRunner = new JobRunner(this);
  readonly bulk: Bulk = new Bulk(this.pool, this.notices);

  constructor(
    readonly database: Database,
    /** Told of each failure that no caller's error explains. */
    readonly report: (what: string, error: unknown) => void,
    readonly vault: Vault = new Vault(),
  ) {
    super(database.pool, {
      onBacklog: (of) => this.jobs.wake(of === 'events' ? eventBacklog : traceBacklog),
      onFault: (projectId, where, what, error) => {
        report(what, error);
        this.intake.noteFailure(projectId, where, what, error);
      },
    });
  }
}
