import { parseAsString, parseAsStringLiteral } from 'nuqs/server';

export const STATE_FILTERS = ['all', 'closed', 'escalated', 'open', 'reopened', 'granted', 'upheld'] as const;

export const requestFilters = {
  state: parseAsStringLiteral(STATE_FILTERS).withDefault('all'),
  task: parseAsString,
  order: parseAsStringLiteral(['asc', 'desc']).withDefault('desc'),
  cursor: parseAsString,
};
