import { z } from 'zod';
import { HearsayError } from '../protocol/errors.ts';
import type { Run, RunSummary } from '../protocol/redteam.ts';
import type { Page, PageQuery } from '../protocol/views.ts';
import type { RedteamRun } from '../store/generated/client.ts';
import type { ProjectWhereInput } from '../store/generated/models.ts';
import { decodeCursor, mapPage, toPage } from '../store/queries/cursor.ts';
import { ensureSideProject } from './access/projects.ts';
import type { Project } from './caller.ts';
import type { Services } from './services.ts';

const idSchema = z.int32().positive();

/** A run is seen from the project that it tested, and from the side project that holds its tasks. */
const seenFrom = ({ id }: Project): ProjectWhereInput => ({ OR: [{ id }, { parentId: id }] });

function toSummary({ id, summary }: Pick<RedteamRun, 'id' | 'summary'>): RunSummary & { id: string } {
  return { ...JSON.parse(summary), id: String(id) };
}

/** Returns the run's id. */
export async function storeRun(services: Services, project: Project, run: Run): Promise<string> {
  const { strategies, workflows, episodes, ...summary } = run;
  const { id: projectId } = await ensureSideProject(services, project, 'redteam');
  const { id } = await services.database.prisma.redteamRun.create({
    data: { projectId, summary: JSON.stringify(summary), details: JSON.stringify({ strategies, workflows, episodes }) },
    select: { id: true },
  });
  return String(id);
}

export async function listRuns(
  { database }: Services,
  project: Project,
  { cursor, limit }: PageQuery,
): Promise<Page<RunSummary & { id: string }>> {
  const [before] = decodeCursor(z.tuple([idSchema]), cursor) ?? [];
  const runs = await database.prisma.redteamRun.findMany({
    where: { project: seenFrom(project), id: { lt: before } },
    select: { id: true, summary: true },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  return mapPage(
    toPage(runs, limit, ({ id }) => [id]),
    toSummary,
  );
}

export async function readRun({ database }: Services, project: Project, name: string): Promise<Run & { id: string }> {
  const id = idSchema.safeParse(Number(name)).data;
  const run = id && (await database.prisma.redteamRun.findFirst({ where: { id, project: seenFrom(project) } }));
  if (!run) throw new HearsayError('not_found', 'There is no such run.');
  return { ...toSummary(run), ...JSON.parse(run.details) };
}
