import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';
import type { Stats } from '../lib/protocol/views.ts';

const agent = new Agent({ keepAlive: true });

/** A lean HTTP client: `fetch` would add its own half millisecond to both sides of every ratio. */
export class Client {
  constructor(
    readonly url: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  /** Throws unless the answer is a 200, so that no error is ever timed as work. */
  send(method: string, path: string, body?: Buffer | object): Promise<string> {
    return new Promise((resolve, reject) => {
      const outgoing = request(this.url + path, { method, agent, headers: this.headers }, (response) => {
        const chunks: Buffer[] = [];
        response.on('data', (chunk) => chunks.push(chunk));
        response.on('end', () => {
          const text = Buffer.concat(chunks).toString();
          if (response.statusCode === 200) resolve(text);
          else reject(new Error(`${method} ${path} answered ${response.statusCode}: ${text.slice(0, 300)}`));
        });
      });
      outgoing.on('error', reject).end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
    });
  }

  async json<Answer>(method: string, path: string, body?: Buffer | object): Promise<Answer> {
    return JSON.parse(await this.send(method, path, body));
  }

  /** Resolves once everything stored is judged and readable. */
  settled(): Promise<Stats> {
    return this.statsWhen(({ backlog }) => backlog === 0);
  }

  /** Resolves once it is in the searches and charts as well. */
  indexed(allBut = 0): Promise<Stats> {
    return this.statsWhen(({ backlog, unindexed }) => backlog === 0 && unindexed <= allBut);
  }

  private async statsWhen(holds: (stats: Stats) => boolean): Promise<Stats> {
    for (;;) {
      const stats = await this.json<Stats>('GET', '/api/v1/stats');
      if (holds(stats)) return stats;
      await sleep(10);
    }
  }
}

export const clientOf = ({ url, key }: ScratchServer): Client => new Client(url, { authorization: `Bearer ${key}` });
