import { HearsayError } from '../protocol/errors.ts';
import type { SavedView } from '../protocol/lists/schemas.ts';
import type { Database } from './database/open.ts';

const MOST_VIEWS = 200;

type ViewKey = Pick<SavedView, 'list' | 'name'>;

export async function listViews({ prisma }: Database, projectId: number): Promise<SavedView[]> {
  const select = { list: true, name: true, query: true, savedBy: true };
  return (await prisma.savedView.findMany({ where: { projectId }, select, orderBy: { name: 'asc' } })) as SavedView[];
}

/** Replaces the list's view of that name, if it has one. */
export async function saveView({ prisma }: Database, projectId: number, view: SavedView): Promise<void> {
  const { list, name } = view;
  if ((await prisma.savedView.count({ where: { projectId, NOT: { list, name } } })) >= MOST_VIEWS)
    throw new HearsayError('too_large', `A project keeps at most ${MOST_VIEWS} views. Delete one first.`);
  const where = { projectId_list_name: { projectId, list, name } };
  await prisma.savedView.upsert({ where, create: { projectId, ...view }, update: view });
}

export async function deleteView({ prisma }: Database, projectId: number, key: ViewKey): Promise<void> {
  const { count } = await prisma.savedView.deleteMany({ where: { projectId, ...key } });
  if (count === 0) throw new HearsayError('not_found', 'The list has no view of that name.');
}
