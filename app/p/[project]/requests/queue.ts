import { apiPath } from '@/components/api/api-path.ts';
import { QUEUE_STATES } from '@/lib/protocol/standing.ts';

/** The states that wait for a reviewer, as the API's `state` parameter. */
export const QUEUE = QUEUE_STATES.join();

/** Read to count the queue, as far as a badge can show. */
export const QUEUE_PATH = apiPath(['requests'], { state: QUEUE, limit: 99 });
