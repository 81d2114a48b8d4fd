import { sequencer } from './follow.ts';
import { intakePruner, intakeWriter } from './intake/jobs.ts';
import type { Job } from './job.ts';
import { backlog } from './record/backlog.ts';

/** What a server does in the background. */
export const JOBS: readonly Job[] = [backlog, sequencer, intakeWriter, intakePruner];
