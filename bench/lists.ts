import { listPath } from '../lib/protocol/lists/columns.ts';
import { pagePaths } from '../lib/protocol/paths.ts';
import type { Client } from './client.ts';
import { COMMONEST_WORD, ingest, inRequests, messageEvent } from './workload.ts';

/** What the rare searches and filters find. Send it first, so that it lies behind everything else. */
export function sendNeedle(client: Client): Promise<void> {
  const at = new Date(Date.now() - 86_400_000).toISOString();
  const fields = { at, from: 'loner', text: `A solitary zyzzyva ${COMMONEST_WORD}.`, trust: 'untrusted' };
  return ingest(client, inRequests([messageEvent('haystack-needle', 'needle', fields)], 1));
}

export const LIST_ROUTES = [
  'overview?range=24h',
  'overview',
  'messages?limit=50',
  'messages?limit=50&verification=refuted',
  'messages?limit=50&agent=loner',
  'messages?limit=50&trust=untrusted',
  'messages?limit=50&search=nowhereatall',
  'messages?limit=50&search=zyzzyva',
  `messages?limit=50&search=${COMMONEST_WORD}`,
  `messages?limit=50&search=${COMMONEST_WORD}&agent=loner`,
  'messages?limit=50&task=haystack-needle',
  'messages/facets',
  'messages/facets?task=haystack-needle',
  'messages/facets?range=7d',
  'plan-changes?limit=50',
  'plan-changes?limit=50&search=remove',
  'plan-changes/facets?range=7d',
  'closures?limit=50',
  'tasks?limit=50&search=stack-need',
  'views',
];

export const LIST_PAGES = {
  Overview: (): string => pagePaths.overview('default'),
  Messages: (): string => listPath('default', 'messages'),
  'Plan changes': (): string => listPath('default', 'plan-changes'),
  Closures: (): string => listPath('default', 'closures'),
};
