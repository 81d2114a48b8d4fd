import { apiPath } from '@/components/api/api-path.ts';

export const EXCERPT_LENGTH = 240;

/** The first page is small, since it travels with the HTML. */
export function entryPagePath(task: string, cursor?: string): string {
  return apiPath(['tasks', task, 'events'], { excerpt: EXCERPT_LENGTH, limit: cursor ? 1000 : 200, cursor });
}
