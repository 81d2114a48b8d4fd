import assert from 'node:assert/strict';
import { ROUTES } from '../../api/routes/index.ts';
import type { ScratchServer } from '../scratch-server.ts';
import { ask, type Json } from './sample.ts';

/** With no `body`, the answer depends on the clock, and need only succeed. */
export type Answer = { path: string; body?: Json };

const BY_THE_CLOCK = ['ingestion', 'ingestion/faults', 'alert-deliveries', 'invitations', 'retention/preview'];

/** What fills the parameters that follow a list's path, for each of its items. By default it is the item's id. */
const KEYS: Record<string, (item: Json) => string[]> = {
  events: ({ event }) => [event.id],
  spans: ({ traceId, spanId }) => [`${traceId}/${spanId}`],
};

/** Every path that a template has in this store. */
async function expand(server: ScratchServer, template: string): Promise<string[]> {
  const [, list, rest] = /^(.+?)(?:\/\{\w+\})+(.*)$/.exec(template) ?? [];
  if (!list) return [template];
  const paths: string[] = [];
  for (const key of await keysOf(server, list)) paths.push(...(await expand(server, `${list}/${key}${rest}`)));
  return paths;
}

async function keysOf(server: ScratchServer, list: string): Promise<string[]> {
  // Files have no list: reviews cite them.
  if (list.endsWith('/files')) {
    const { items } = await ask(server, 'GET', list.replace(/files$/, 'events?type=review'));
    return items.flatMap(({ event }: Json) => event.evidence.flatMap(({ sha256 }: Json) => sha256 ?? []));
  }
  const { items } = await ask(server, 'GET', list);
  return items.flatMap(KEYS[list.split('/').at(-1) ?? ''] ?? (({ id }: Json) => [id]));
}

/** Asks each route that reads, about each thing that it can name. A route with nothing to read is an error. */
export async function readAll(server: ScratchServer): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const route of ROUTES.filter(({ method }) => method === 'GET')) {
    const paths = await expand(server, route.path.replace('/api/v1/', ''));
    assert(paths.length > 0, `The sample has nothing for ${route.path}. Add it in fill.ts.`);
    for (const path of paths) {
      const body = await ask(server, 'GET', path);
      assert(!body.next, `${path} has a second page.`);
      answers.push(BY_THE_CLOCK.includes(path) ? { path } : { path, body });
    }
  }
  return answers;
}
