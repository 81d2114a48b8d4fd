import { parseAsString } from 'nuqs/server';
import { apiPath } from '@/components/api/api-path.ts';

export const alertsState = { endpoint: parseAsString, cursor: parseAsString };

export const ENDPOINTS_PATH = apiPath(['alert-endpoints']);
