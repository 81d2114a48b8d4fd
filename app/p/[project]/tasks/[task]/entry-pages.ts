import { apiPath } from '@/components/api/api-path.ts';
import type { EntryOf } from '@/components/events/entry.ts';

export const EXCERPT_LENGTH = 240;

/** The first page travels with the HTML, so it holds little more than a tall screen shows. */
export function firstPagePath(task: string): string {
  return apiPath(['tasks', task, 'events'], { excerpt: EXCERPT_LENGTH, limit: 60 });
}

export type Position = { cursor?: string; after?: string };

export function entryPagePath(task: string, position: Position): string {
  return apiPath(['tasks', task, 'events'], { excerpt: EXCERPT_LENGTH, limit: 1000, ...position });
}

export function isCut({ excerpted, event }: EntryOf<'message'>): boolean {
  return excerpted === true && event.text.length >= EXCERPT_LENGTH - 1;
}

/** A message's text, with an ellipsis if it is only the start. */
export function excerptText(entry: EntryOf<'message'>): string {
  return isCut(entry) ? `${entry.event.text.replace(/…$/, '')}…` : entry.event.text;
}
