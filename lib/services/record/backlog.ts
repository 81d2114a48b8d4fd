// Input that could not be judged or mapped as it arrived. Polling finds what another process left.
import { sampleBacklog } from '../../store/backlog.ts';
import { forEachApart, type Job } from '../job.ts';

const ROWS_A_ROUND = 200;

function backlogJob(table: 'tasks' | 'traces', work: 'catchUp' | 'settleTraces', failure: string): Job {
  return {
    failure,
    everyMs: 1000,
    round: async ({ pool, bulk }) =>
      forEachApart(await sampleBacklog(pool, table, ROWS_A_ROUND), async ({ projectId, ids }) => {
        await bulk.run(work, projectId, ids);
        return ids.length === ROWS_A_ROUND;
      }),
  };
}

export const eventBacklog: Job = backlogJob('tasks', 'catchUp', 'The backlog could not be judged');
export const traceBacklog: Job = backlogJob('traces', 'settleTraces', 'Traces could not be mapped');
