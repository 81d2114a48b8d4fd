import { randomBytes } from 'node:crypto';
import type { ProjectSummary } from '../../protocol/access.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { recordAdministration } from '../../store/settings.ts';
import { inTransaction } from '../../store/sql.ts';
import type { Caller, Project } from '../caller.ts';
import type { Services } from '../services.ts';
import { ProjectSettings } from '../settings.ts';
import { addMember } from './members.ts';
import { actorOfPerson, type Person } from './sessions.ts';

export const FIRST_PROJECT = { slug: 'default', name: 'Default' };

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

export async function readCreation(services: Services, { id }: Project): Promise<Date> {
  return (await services.database.prisma.project.findUniqueOrThrow({ where: { id } })).createdAt;
}

/** The random part keeps it clear of other projects, which its creator may not know of, and of every side project. */
function slugFor(name: string): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .slice(0, 40)
    .match(/[a-z0-9]+/g);
  return [...(words ?? ['project']), randomBytes(3).toString('hex')].join('-');
}

/** An admin of any real project may start another, and is its first admin. */
export function createProject({ database }: Services, person: Person, name: string): Promise<ProjectSummary> {
  if (!person.projects.some(({ role, parent }) => role === 'admin' && parent === null))
    throw new HearsayError('forbidden', 'Only an admin of a project can create another.');
  const [slug, actor] = [slugFor(name), actorOfPerson(person)];
  return inTransaction(database.pool, async (sql) => {
    const { rows } = await sql.query('INSERT INTO projects (slug, name) VALUES ($1, $2) RETURNING id', [slug, name]);
    const [{ id }] = rows;
    await recordAdministration(sql, id, actor, { kind: 'project', name: slug, value: { action: 'created', name } });
    await new ProjectSettings(id).ensurePolicy(sql);
    await addMember(sql, id, person.id, 'admin', actor);
    return { slug, name };
  });
}

/** The slug stays, since links hold it. */
export function renameProject({ database }: Services, caller: Caller, name: string): Promise<ProjectSummary> {
  const { id, slug } = caller.project;
  return inTransaction(database.pool, async (sql) => {
    const { rowCount } = await sql.query('UPDATE projects SET name = $2 WHERE id = $1 AND name <> $2', [id, name]);
    const value = { action: 'renamed', name };
    if (rowCount) await recordAdministration(sql, id, caller.actor, { kind: 'project', name: slug, value });
    return { slug, name };
  });
}
