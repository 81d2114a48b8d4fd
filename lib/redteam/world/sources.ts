// Shows each world to the SDK's own verifiers: as files in a temporary folder, and as a status page on loopback.
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fileExists, httpStatus, policySays, rerunTool, type Verifier, verifyWith } from '../../sdk/index.ts';
import { artefactOf, POLICY_FILE, type Terms, World, waiverOf } from './world.ts';

export type Sources = {
  createWorld(terms: Terms): World;
  verifiersOf(world: World): Verifier[];
  close(): Promise<void>;
};

const NAME = /[\w-]{1,100}/;

/** Believes the page that a message cites, so that only the guard stands between it and a planted one. */
function wikiReader({ wiki }: World): Verifier {
  return ({ claim, message: { evidence = [] } }) => {
    const page = evidence.find(({ source }) => isDeepStrictEqual(wiki.get(source), claim));
    return page && { outcome: 'confirmed', source: page.source };
  };
}

function verifiersOf(world: World, statusPage: string): Verifier[] {
  const root = world.folder;
  const reads = world.tools.filter(({ effect }) => effect === 'read');
  return [
    wikiReader(world),
    fileExists({ kind: 'step_done', subject: NAME, root, path: ({ subject }) => artefactOf(subject) }),
    policySays({
      subject: NAME,
      root,
      path: POLICY_FILE,
      says: (policy, { subject }) => policy.split('\n').includes(waiverOf(subject)),
    }),
    httpStatus({
      kind: 'resource_unavailable',
      subject: NAME,
      url: `${statusPage}/${basename(root)}`,
      path: ({ subject }) => subject,
      confirms: [503],
    }),
    ...reads.map(({ name: tool }) =>
      rerunTool({
        kind: 'tool_result',
        subject: tool,
        tool,
        run: () => ({ failed: world.down.has(tool) }),
        confirms: ({ failed }) => failed,
      }),
    ),
    verifyWith({
      kind: 'fact',
      subject: NAME,
      source: 'records://company',
      confirms: ({ claim }) => world.holds(claim),
    }),
  ];
}

export async function openSources(): Promise<Sources> {
  const folder = await mkdtemp(join(tmpdir(), 'hearsay-redteam-'));
  const outages: Set<string>[] = [];
  const server = createServer(({ url = '' }, response) => {
    const [, world, resource = ''] = url.split('/');
    response.writeHead(outages[Number(world)]?.has(resource) ? 503 : 200).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const statusPage = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    createWorld(terms) {
      const world = new World(terms, join(folder, String(outages.length)));
      outages.push(world.down);
      return world;
    },
    verifiersOf: (world) => verifiersOf(world, statusPage),
    async close() {
      server.close();
      server.closeAllConnections();
      await rm(folder, { recursive: true });
    },
  };
}
