import { parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { apiPath } from '@/components/api/api-path.ts';
import type { Mode } from '@/lib/protocol/events.ts';
import { MOST_IN_BULK } from '@/lib/protocol/standing.ts';

export const queueState = {
  mode: parseAsStringLiteral(['guarded', 'observed']).withDefault('guarded'),
  cursor: parseAsString,
  /** The peer whose group is open, and the request that is shown. */
  peer: parseAsString,
  request: parseAsString,
};

export function groupsPath(mode: Mode, cursor: string | null): string {
  return apiPath(['queue', 'groups'], { mode, cursor, limit: 50 });
}

export function itemsPath(mode: Mode, peer: string): string {
  return apiPath(['queue'], { mode, peer, limit: MOST_IN_BULK });
}
