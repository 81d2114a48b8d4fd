import { parseAsString } from 'nuqs/server';
import { paging } from '@/components/table/paging.ts';

export const administrationFilters = { ...paging, kind: parseAsString, actor: parseAsString };
