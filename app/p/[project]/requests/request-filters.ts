import { parseAsString, parseAsStringLiteral } from 'nuqs/server';

export const STATE_FILTERS = ['queue', 'closed', 'escalated', 'open', 'reopened', 'granted', 'upheld', 'all'] as const;

export const requestFilters = {
  state: parseAsStringLiteral(STATE_FILTERS).withDefault('queue'),
  task: parseAsString,
  order: parseAsStringLiteral(['asc', 'desc']).withDefault('asc'),
  cursor: parseAsString,
};
