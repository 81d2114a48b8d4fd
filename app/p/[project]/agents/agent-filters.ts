import { parseAsBoolean, parseAsString, parseAsStringLiteral } from 'nuqs/server';

export const agentFilters = {
  view: parseAsStringLiteral(['list', 'graph']).withDefault('list'),
  search: parseAsString.withDefault(''),
  standing: parseAsStringLiteral(['registered', 'unregistered', 'quarantined']),
  sort: parseAsStringLiteral(['id', 'seen', 'messages', 'refuted', 'reach']).withDefault('seen'),
  order: parseAsStringLiteral(['asc', 'desc']).withDefault('desc'),
  cursor: parseAsString,
  register: parseAsBoolean.withDefault(false),
};
