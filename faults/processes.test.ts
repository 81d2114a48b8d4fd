import { expect, onTestFinished, test, vi } from 'vitest';
import { audit } from './audit.ts';
import { Deployment, KEY } from './deployment.ts';
import { Load } from './load.ts';
import { roundRobin } from './rig/balancer.ts';
import { hasPostgres } from './rig/cluster.ts';
import { until } from './rig/until.ts';

vi.setConfig({ testTimeout: 400_000 });

test.runIf(hasPostgres)('three processes keep exact caps, one tree and single alerts through a restart', async () => {
  const deployment = new Deployment();
  onTestFinished(() => deployment.remove());
  const database = { url: (await deployment.cluster()).url(), dataDir: await deployment.folder() };
  await Promise.all([0, 1, 2].map((place) => deployment.serve(database, {}, place)));
  const balancer = await roundRobin(deployment.servers);
  deployment.undo(balancer.close);
  const { received } = await deployment.webhook();
  const load = new Load(() => balancer.url, KEY);
  deployment.undo(() => load.abort());

  for (let count = 0; count < 5; count++) await load.next('answered');
  expect(await deployment.server.stop('SIGTERM')).toBe(0);
  expect(deployment.server.output()).not.toContain('"level":"error"');
  await deployment.serve(database);
  await load.next('answered');
  await load.finish();
  // A request that a draining server had begun was answered, and so never sent again.
  expect(load.repeats).toBe(0);
  await audit(deployment.client(balancer.url), load);

  const checkpoints = await Promise.all(
    deployment.servers.map(({ url }) => deployment.client(url).send('GET', '/api/v1/integrity/checkpoint')),
  );
  expect(new Set(checkpoints).size).toBe(1);
  await until('the alerts', () => received.length >= load.guarded.size);
  await Promise.all(deployment.servers.map((server) => server.stop()));
  expect(received.map(({ body }) => JSON.parse(body).data.task).sort()).toEqual([...load.guarded.keys()].sort());
});
