import { Client } from '../bench/client.ts';
import { type Receiver, startReceiver } from '../lib/api/testing/receiver.ts';
import { type ScratchServer, scratchServer } from '../lib/cli/scratch-server.ts';
import { scratchFolder } from '../lib/store/database/scratch.ts';
import { Cable } from './rig/cable.ts';
import { Cluster } from './rig/cluster.ts';
import { until } from './rig/until.ts';

export const KEY = 'admin-key-of-the-trials';

/** With the trials' short time-out, a busy machine can draw a 503 of its own. */
class PatientClient extends Client {
  override async send(...request: Parameters<Client['send']>): Promise<string> {
    const ask = (): Promise<[string] | undefined> =>
      super.send(...request).then(
        (text) => [text],
        (error: Error) => (/ answered 503: /.test(error.message) ? undefined : Promise.reject(error)),
      );
    return (await until(`an answer to ${request[1]}`, ask))[0];
  }
}

/** The parts of one trial, which `remove` takes down in reverse. */
export class Deployment {
  readonly servers: ScratchServer[] = [];
  private readonly undos: (() => unknown)[] = [];

  /** A failure comes with the end of the server's log. */
  static async during<Result>(work: (deployment: Deployment) => Promise<Result>): Promise<Result> {
    const deployment = new Deployment();
    try {
      return await work(deployment);
    } catch (cause) {
      const log = deployment.servers[0]?.output().slice(-4000);
      throw new Error(`${(cause as Error).message}\nThe end of the server's log:\n${log}`, { cause });
    } finally {
      await deployment.remove();
    }
  }

  undo(step: () => unknown): void {
    this.undos.push(step);
  }

  async cluster(options?: Parameters<typeof Cluster.create>[0]): Promise<Cluster> {
    const cluster = await Cluster.create(options);
    this.undo(() => cluster.remove());
    return cluster;
  }

  async cable({ port }: { port: number }): Promise<Cable> {
    const cable = await Cable.to(port);
    this.undo(() => cable.close());
    return cable;
  }

  async folder(): Promise<string> {
    const { dataDir, remove } = await scratchFolder();
    this.undo(remove);
    return dataDir;
  }

  /** Starts the server at `place`, which replaces any that was there. */
  async serve(database: { url?: string; dataDir: string }, env: Record<string, string> = {}, place = 0): Promise<void> {
    const location = { ...database, remove: async () => {} };
    const server = await scratchServer({ location, key: KEY, env: { HEARSAY_ALERT_ALLOW: '127.0.0.1', ...env } });
    this.undo(() => server.stop('SIGKILL'));
    this.servers[place] = server;
  }

  get server(): ScratchServer {
    return this.servers[0] as ScratchServer;
  }

  client(url: string = this.server.url): Client {
    return new PatientClient(url, { authorization: `Bearer ${KEY}` });
  }

  /** A webhook that is told of every closed request. */
  async webhook(): Promise<Receiver> {
    const receiver = await startReceiver();
    this.undo(receiver.close);
    const endpoint = { name: 'On call', format: 'webhook', url: receiver.url, floodLimit: 10_000 };
    await this.client().send('POST', '/api/v1/alert-endpoints', { ...endpoint, topics: ['guarded.closed'] });
    return receiver;
  }

  async remove(): Promise<void> {
    for (const step of this.undos.splice(0).reverse()) await step();
  }
}
