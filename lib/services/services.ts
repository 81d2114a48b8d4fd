import type { Database } from '../store/database/open.ts';
import { Vault } from '../store/proof/vault.ts';
import { Intake } from './intake/intake.ts';
import { JobRunner } from './job.ts';
import { BulkLane } from './pace/bulk-lane.ts';
import { backlog } from './record/backlog.ts';
import type { TaskDraft } from './record/draft.ts';
import { TaskCache } from './record/task-cache.ts';
import { TaskQueue } from './record/task-queue.ts';
import { SettingsCache } from './settings.ts';

/** What one server process keeps. All of it but the database and the vault can be lost at any moment. */
export class Services {
  readonly settings: SettingsCache = new SettingsCache();
  readonly tasks: TaskCache = new TaskCache();
  readonly queue: TaskQueue = new TaskQueue();
  readonly bulk: BulkLane = new BulkLane();
  readonly intake: Intake = new Intake();
  readonly jobs: JobRunner = new JobRunner(this);

  constructor(
    readonly database: Database,
    /** Told of each failure that no caller's error explains. */
    readonly report: (what: string, error: unknown) => void,
    readonly vault: Vault = new Vault(),
  ) {}

  /** Takes up a draft whose write has committed. A task with a backlog is held only once that has been judged. */
  takeUp(projectId: number, draft: TaskDraft, { hold = true } = {}): void {
    if (draft.task.backlog > 0) this.jobs.wake(backlog);
    else if (hold) this.tasks.set(projectId, draft.commit());
    for (const fault of draft.faults) {
      this.report('A rule failed', fault);
      this.intake.noteFailure(projectId, `task ${draft.task.id}`, 'A rule failed, and allowed nothing', fault);
    }
  }
}
