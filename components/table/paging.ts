import { parseAsString } from 'nuqs/server';

export const paging = { cursor: parseAsString };
