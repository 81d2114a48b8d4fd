import type { Project } from '../caller.ts';
import type { Services } from '../services.ts';

const FIRST_PROJECT = { slug: 'default', name: 'Default' };

async function ensureProject(
  { database, settings }: Services,
  data: { slug: string; name: string; demoOfId?: number },
): Promise<Project> {
  await database.prisma.project.createMany({ data, skipDuplicates: true });
  const project = await database.prisma.project.findUniqueOrThrow({
    where: { slug: data.slug },
    select: { id: true, slug: true },
  });
  await settings.of(project.id).ensurePolicy(database.pool);
  return project;
}

export function ensureFirstProject(services: Services): Promise<Project> {
  return ensureProject(services, FIRST_PROJECT);
}

/** The project that holds another's demo, so that made-up incidents never mix with real ones. A demo is its own. */
export async function ensureDemoProject(services: Services, of: Project): Promise<Project> {
  const { demoOfId } = await services.database.prisma.project.findUniqueOrThrow({ where: { id: of.id } });
  if (demoOfId !== null) return of;
  return ensureProject(services, {
    slug: of.slug === FIRST_PROJECT.slug ? 'demo' : `${of.slug}-demo`,
    name: 'Demo',
    demoOfId: of.id,
  });
}
