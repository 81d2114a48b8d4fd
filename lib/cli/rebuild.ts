import { Command } from 'commander';
import { rebuildProject } from '../services/proof/rebuild.ts';
import { STORE_HELP } from './open-store.ts';
import { withProjects } from './projects.ts';
import { counted, print, printFailure, showProgress } from './terminal.ts';

const HELP = `
It takes the log as it is, so run "hearsay verify" first. No alert is sent again.
Servers on Postgres can keep running; stop one that uses the embedded database.`;

export const rebuildCommand: Command = new Command('rebuild')
  .description('derive the tables and the index again from the log')
  .option('--project <slug>', 'only this project')
  .addHelpText('after', `${HELP}\n${STORE_HELP}`)
  .action(rebuild);

function rebuild({ project }: { project?: string }): Promise<void> {
  return withProjects(project, async (services, { id }) => {
    const { tasks, found, failures } = await rebuildProject(services, id, (done) =>
      showProgress(`Rebuilt ${done} tasks`),
    );
    showProgress('');
    print(`Rebuilt ${counted(tasks, 'task')} and the index.`);
    if (found > 0)
      print(`Took in ${counted(found, 'row')} of the log that no task counted, and no checkpoint covered.`);
    for (const { task, cause } of failures)
      printFailure(`error: Task ${JSON.stringify(task)} keeps its tables: ${cause}`);
  });
}
