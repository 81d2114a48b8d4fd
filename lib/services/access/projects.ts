import { HearsayError } from '../../protocol/errors.ts';
import type { Project } from '../caller.ts';
import type { Services } from '../services.ts';

const FIRST_PROJECT = { slug: 'default', name: 'Default' };

const SIDE_PROJECT_NAMES = { demo: 'Demo', redteam: 'Red team' };
export type Purpose = keyof typeof SIDE_PROJECT_NAMES;

async function ensureProject(
  { database, settings }: Services,
  data: { slug: string; name: string; parentId?: number; purpose?: Purpose },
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

/** The project that holds another's made-up tasks, so that they never mix with real ones. A demo is its own demo. */
export async function ensureSideProject(services: Services, of: Project, purpose: Purpose): Promise<Project> {
  const own = await services.database.prisma.project.findUniqueOrThrow({ where: { id: of.id } });
  if (own.purpose === purpose) return of;
  if (own.parentId !== null)
    throw new HearsayError(
      'forbidden',
      `The project "${own.name}" holds made-up tasks. Do this from your own project.`,
    );
  return ensureProject(services, {
    slug: of.slug === FIRST_PROJECT.slug ? purpose : `${of.slug}-${purpose}`,
    name: SIDE_PROJECT_NAMES[purpose],
    parentId: of.id,
    purpose,
  });
}
