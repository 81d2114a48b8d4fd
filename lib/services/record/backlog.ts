import { tasksWithBacklog } from '../../store/tasks.ts';
import { forEachApart, type Job } from '../job.ts';

const TASKS_A_ROUND = 200;

/** Judges the observed events that could not be judged as they arrived. Polling finds those that another process left. */
export const backlog: Job = {
  failure: 'The backlog could not be judged',
  everyMs: 1000,
  async round(services) {
    const tasks = await tasksWithBacklog(services.database.pool, TASKS_A_ROUND);
    return forEachApart(tasks, async ({ projectId, id }) => {
      await services.bulk.run('judgeBacklog', projectId, id).catch((error) => {
        services.intake.noteFailure(projectId, `task ${id}`, backlog.failure, error);
        throw error;
      });
      return tasks.length === TASKS_A_ROUND;
    });
  },
};
