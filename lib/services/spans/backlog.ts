import { tracesWithBacklog } from '../../store/spans/traces.ts';
import { forEachApart, type Job } from '../job.ts';

const TRACES_A_ROUND = 200;

/** Maps the traces that were too large to map as their spans came, or that a process left behind. */
export const traceBacklog: Job = {
  failure: 'Traces could not be mapped',
  everyMs: 1000,
  round: async ({ pool, bulk }) =>
    forEachApart(await tracesWithBacklog(pool, TRACES_A_ROUND), async ({ projectId, ids }) => {
      await bulk.run('settleTraces', projectId, ids);
      return ids.length === TRACES_A_ROUND;
    }),
};
