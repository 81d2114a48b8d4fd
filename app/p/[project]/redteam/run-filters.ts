import { parseAsString } from 'nuqs/server';

export const runFilters = { cursor: parseAsString };
