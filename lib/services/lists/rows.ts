import type { Decision } from '../../protocol/decision.ts';
import type { HearsayEvent, Mode } from '../../protocol/events.ts';
import type { ListName } from '../../protocol/lists/columns.ts';
import type { ListFilter, ListRow } from '../../protocol/lists/schemas.ts';
import { pagePaths } from '../../protocol/paths.ts';
import { excerptOf } from '../../protocol/search/excerpt.ts';
import { findPhrases, type Phrase, parseSearch } from '../../protocol/search/match.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { classify } from '../../store/index/classify.ts';
import { listRowsWithEvents, type Row, type RowEvent } from '../../store/index/list-rows.ts';
import { ROWS_AN_EVENT } from '../../store/index/positions.ts';
import { findRows } from '../../store/search/find-rows.ts';
import { termsToSeek, textOfChange } from '../../store/search/terms.ts';
import type { Sql } from '../../store/sql.ts';
import type { Project } from '../caller.ts';
import { giveWay } from '../pace/give-way.ts';
import { rowFilterOf } from './filter.ts';

const EXCERPT_LENGTH = 240;

export type Reader = { sql: Sql; project: Project; origin: string };

/** An event's closures are the last of its rows. */
function closureOf(
  { ordinal, facets }: Row,
  event: HearsayEvent,
  decision: Decision,
): { request?: string; text: string } {
  const fromEnd = (ordinal % ROWS_AN_EVENT) - classify({ event, decision, mode: facets.mode as Mode }).length;
  const text = `${event.type}: ${decision.reason}`.replaceAll('_', ' ');
  return { request: decision.closes?.at(fromEnd)?.request, text };
}

/** Nothing if its text lacks any of the phrases, or has been erased. */
async function toListRow(
  { project, origin }: Reader,
  row: Row & RowEvent,
  phrases: Phrase[],
): Promise<ListRow | undefined> {
  await giveWay();
  const { kind, ordinal, task, agent, counterpart, facets } = row;
  if (row.body === null || row.decision === null) return undefined;
  const [event, decision]: [HearsayEvent, Decision] = [JSON.parse(row.body), JSON.parse(row.decision)];
  const content =
    kind === 'closure'
      ? closureOf(row, event, decision)
      : { text: event.type === 'message' ? event.text : textOfChange(decision) };
  const { ranges, all } = phrases.length > 0 ? findPhrases(content.text, phrases) : { ranges: [], all: true };
  if (!all) return undefined;
  const url = origin + pagePaths.event(project.slug, task, event.id);
  const at = new Date(row.at).toISOString();
  return {
    key: ordinal,
    task,
    id: event.id,
    at,
    url,
    agent,
    counterpart: counterpart || undefined,
    ...facets,
    ...content,
    matches: ranges,
  };
}

/** With each row's whole text. Newest first, by time or, in a search, by arrival. */
export async function readRows(
  reader: Reader,
  list: ListName,
  filter: ListFilter,
  page: PageQuery,
): Promise<Page<ListRow>> {
  const { sql, project } = reader;
  const rowFilter = rowFilterOf(list, filter);
  if (!filter.search?.trim()) {
    const { items, next } = await listRowsWithEvents(sql, project.id, rowFilter, page);
    const rows: ListRow[] = [];
    for (const row of items) {
      const listed = await toListRow(reader, row, []);
      if (listed) rows.push(listed);
    }
    return { items: rows, next };
  }
  const phrases = parseSearch(filter.search);
  const terms = termsToSeek(list === 'messages' ? 'message' : 'plan', phrases);
  return findRows(sql, project.id, rowFilter, { terms, read: (row) => toListRow(reader, row, phrases) }, page);
}

export function excerpted(row: ListRow): ListRow {
  return { ...row, ...excerptOf(row.text, row.matches, EXCERPT_LENGTH) };
}
