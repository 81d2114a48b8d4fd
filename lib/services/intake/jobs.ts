import { pruneIntake } from '../../store/intake/write.ts';
import type { Job } from '../job.ts';

export const intakeWriter: Job = {
  failure: 'The record of ingestion could not be written',
  everyMs: 2000,
  round: ({ intake, database }) => intake.flush(database.pool).then(() => false),
};

export const intakePruner: Job = {
  failure: 'The record of ingestion could not be pruned',
  everyMs: 60_000,
  round: ({ database }) => pruneIntake(database.pool).then(() => false),
};
