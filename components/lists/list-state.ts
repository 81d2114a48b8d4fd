import { type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { FACETS, type Facet, RANGES, type RangeName } from '@/lib/protocol/lists/columns.ts';

const facetParsers = Object.fromEntries(Object.keys(FACETS).map((facet) => [facet, parseAsString]));

export const timeParsers = {
  range: parseAsStringLiteral([...(Object.keys(RANGES) as RangeName[]), 'all']),
  from: parseAsString,
  to: parseAsString,
};
export type TimeState = inferParserType<typeof timeParsers>;

/** What a view saves and an export takes, in the URL under the names of the API's parameters. */
export const filterParsers = {
  ...timeParsers,
  search: parseAsString,
  task: parseAsString,
  agent: parseAsString,
  counterpart: parseAsString,
  ...(facetParsers as Record<Facet, typeof parseAsString>),
};
export type Filters = inferParserType<typeof filterParsers>;

export const listParsers = { ...filterParsers, cursor: parseAsString };

/** The row in the detail panel. It is named by its event, so a link to it works wherever the row has moved. */
export const selectionParsers = { eventTask: parseAsString, event: parseAsString, request: parseAsString };

/** To the API, all time is no range. */
export function asQuery<State extends TimeState>(state: State): State {
  return state.range === 'all' ? { ...state, range: null } : state;
}
