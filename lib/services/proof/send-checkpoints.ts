import { CHECKPOINT_MINUTES } from '../../protocol/integrity.ts';
import { enqueueAlert } from '../../store/alerts/outbox.ts';
import { takeCheckpointsToSend } from '../../store/proof/checkpoints.ts';
import { inTransaction } from '../../store/sql.ts';
import type { Job } from '../job.ts';

/** Hands checkpoints to the webhooks that ask for them, so that a copy lives where this server cannot change it. */
export const checkpointSender: Job = {
  failure: 'A checkpoint was not handed to the webhooks',
  everyMs: 5000,
  round: ({ database }) =>
    inTransaction(database.pool, async (sql) => {
      for (const { projectId, size, note } of await takeCheckpointsToSend(sql, CHECKPOINT_MINUTES))
        await enqueueAlert(sql, projectId, { kind: 'checkpoint', key: size, checkpoint: note });
      return false;
    }),
};
