import { HearsayError } from '../protocol/errors.ts';
import type { Project } from '../services/caller.ts';
import { Services } from '../services/services.ts';
import { Vault } from '../store/proof/vault.ts';
import { withStore } from './open-store.ts';
import { print, printNote } from './terminal.ts';

/** Opens the database, and works on the project with this slug or else on each in turn. It signs nothing. */
export function withProjects(
  slug: string | undefined,
  work: (services: Services, project: Project) => Promise<void>,
): Promise<void> {
  return withStore(async (database, settings) => {
    const report = (what: string, error: unknown): void => printNote(`${what}: ${error}`);
    const services = new Services(database, report, new Vault({ ...settings, readOnly: true }));
    const projects = await database.prisma.project.findMany({ where: { slug }, orderBy: { id: 'asc' } });
    if (projects.length === 0)
      throw new HearsayError('not_found', `The database has no project${slug ? ` "${slug}"` : ''}.`);
    for (const project of projects) {
      print(`Project ${project.slug}`);
      await work(services, project);
    }
  });
}
