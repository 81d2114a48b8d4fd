import { z } from 'zod';
import type { Comment } from '../../protocol/queue.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import type { Database } from '../database/open.ts';
import { decodeCursor, toPage } from '../queries/cursor.ts';
import type { RequestKey } from './assignments.ts';

type Row = { number: bigint; actor: string; createdAt: Date; text: string };

function toComment({ number, actor, createdAt, text }: Row): Comment {
  return { id: String(number), by: JSON.parse(actor), at: createdAt.toISOString(), text: JSON.parse(text) };
}

export async function addComment(
  { prisma }: Database,
  projectId: number,
  { task, id: request }: RequestKey,
  by: Actor,
  text: string,
): Promise<Comment> {
  const data = { projectId, task, request, actor: JSON.stringify(by), text: JSON.stringify(text) };
  return toComment(await prisma.comment.create({ data }));
}

/** Newest first. */
export async function listComments(
  { prisma }: Database,
  projectId: number,
  { task, id: request }: RequestKey,
  { cursor, limit }: PageQuery,
): Promise<Page<Comment>> {
  const [before] = decodeCursor(z.tuple([z.int()]), cursor) ?? [];
  const rows = await prisma.comment.findMany({
    where: { projectId, task, request, number: { lt: before } },
    orderBy: { number: 'desc' },
    take: limit + 1,
  });
  return toPage(rows.map(toComment), limit, ({ id }) => [Number(id)]);
}
