import { apiPath } from '@/components/api/api-path.ts';

/** The states that wait for a reviewer, as the API's `state` parameter. */
export const QUEUE = 'closed,escalated';

/** Read to count the queue, as far as a badge can show. */
export const QUEUE_PATH = apiPath(['requests'], { state: QUEUE, limit: 99 });
