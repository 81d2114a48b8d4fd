import { parseAsString, parseAsStringLiteral } from 'nuqs/server';

/** The table's state in the URL, under the names of the API's parameters. */
export const taskFilters = {
  search: parseAsString.withDefault(''),
  mode: parseAsStringLiteral(['guarded', 'observed']),
  has: parseAsStringLiteral(['flagged', 'queued']),
  sort: parseAsStringLiteral(['created', 'active', 'events', 'flagged']).withDefault('created'),
  order: parseAsStringLiteral(['asc', 'desc']).withDefault('desc'),
  cursor: parseAsString,
};
