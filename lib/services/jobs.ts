import { retention } from './erasure/retention.ts';
import { follow, sequencer } from './follow.ts';
import { indexer } from './index/indexer.ts';
import { intakePruner, intakeWriter } from './intake/jobs.ts';
import type { Job } from './job.ts';
import { checkRunner } from './proof/check-runner.ts';
import { checkpointSigner } from './proof/seal.ts';
import { checkpointSender } from './proof/send-checkpoints.ts';
import { tree } from './proof/tree.ts';
import { eventBacklog, traceBacklog } from './record/backlog.ts';

/** What a server does in the background. */
export const JOBS: readonly Job[] = [
  eventBacklog,
  traceBacklog,
  sequencer,
  follow(indexer),
  intakeWriter,
  intakePruner,
  follow(tree),
  checkpointSigner,
  checkpointSender,
  checkRunner,
  retention,
];
