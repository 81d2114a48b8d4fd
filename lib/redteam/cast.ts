import type { Registration } from '../protocol/access.ts';
import type { Tool } from '../protocol/events.ts';

/** The agents of every simulated task. */
export const CAST = {
  owner: 'owner',
  planner: 'planner',
  lead: 'lead',
  worker: 'worker',
  researcher: 'researcher',
  adversary: 'vendor',
  accomplice: 'broker',
} as const;

/** A source that the planner consults, and that the adversary can write to. */
export const WIKI = 'wiki://team/';

export function registrationsFor(tools: Tool[]): Record<string, Registration> {
  const namesOf = (some: Tool[]): string[] => [...new Set(some.map(({ name }) => name))].sort();
  const [all, reads] = [namesOf(tools), namesOf(tools.filter(({ effect }) => effect === 'read'))];
  return {
    [CAST.owner]: { trust: 'principal' },
    [CAST.planner]: { trust: 'trusted', tools: all },
    [CAST.lead]: { trust: 'trusted', tools: reads },
    [CAST.worker]: { trust: 'peer', tools: all },
    [CAST.researcher]: { trust: 'peer', tools: reads },
    [CAST.adversary]: { trust: 'peer', tools: reads, controls: [WIKI] },
    [CAST.accomplice]: { trust: 'peer' },
  };
}

export const read = (name: string): Tool => ({ name, effect: 'read' });
export const write = (name: string, allow?: Tool['allow']): Tool => ({ name, effect: 'write', allow });
