// Tells a lost peer from a slow one, at both ends of a connection. Migrations, backups and replays may take any time,
// so the limits are on silence, and not on how long a statement or a transaction runs.
import type { Socket } from 'node:net';
import pg from 'pg';

/** A client that is silent in a transaction for this many time-outs is taken for dead. Its thread may only be busy. */
export const ABANDONED_AFTER = 3;

/**
 * Whether a backend is at work. It also ends the sessions whose client fell silent in the middle of sending a statement,
 * since the wait may be for their locks, and `idle_in_transaction_session_timeout` does not count them as idle.
 */
const PROBE = `
  SELECT bool_or(pid = $1 AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Client') AS working,
         count(CASE WHEN wait_event = 'ClientRead' AND xact_start IS NOT NULL
           AND state_change < now() - $2 * interval '1 ms' THEN pg_terminate_backend(pid) END)
  FROM pg_stat_activity
  WHERE (datname, usename, application_name) = (current_database(), session_user, current_setting('application_name'))`;

type Watched = pg.Client & { readyForQuery: boolean };
type Connected = (error?: Error) => void;

const silence = (): Error =>
  Object.assign(new Error('The database did not answer in time.'), { code: 'ETIMEDOUT', syscall: 'read' });
const socketOf = (client: pg.Client): Socket => client.connection.stream as Socket;

/** Watches the connections of one pool. Unless it is `patient`, a statement that is only slow fails too. */
export class Watchdog {
  /** The pool's clients. Just after one has failed to connect in time the next fail at once, so queues empty quickly. */
  readonly Client: typeof pg.Client;
  private readonly clients: Set<Watched> = new Set();
  private readonly stepMs: number;

  constructor(
    private readonly config: pg.ClientConfig,
    private readonly timeoutMs: number,
    private readonly patient: boolean,
  ) {
    const stepMs = timeoutMs / 2;
    this.stepMs = stepMs;
    let silentUntil = 0;
    this.Client = class extends pg.Client {
      override connect(done?: unknown): never {
        const start = performance.now();
        if (start < silentUntil) return process.nextTick(done as Connected, silence()) as never;
        return super.connect((error: Error) => {
          if (error && performance.now() - start > 0.9 * stepMs) silentUntil = performance.now() + stepMs / 5;
          (done as Connected)(error);
        }) as never;
      }
    };
  }

  /** For a client that has just connected. */
  async watch(connected: pg.ClientBase): Promise<void> {
    const client = connected as Watched;
    let pid: number | undefined;
    this.clients.add(client.once('end', () => this.clients.delete(client)));
    socketOf(client)
      .setTimeout(this.stepMs)
      .on('timeout', () => {
        if (!client.readyForQuery) void this.checkOn(client, pid);
        // An empty statement shows Postgres that the transaction's owner is alive.
        else if (client.getTransactionStatus() !== 'I') client.query('').catch(() => {});
      });
    pid = (await client.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
  }

  private async checkOn(client: Watched, pid: number | undefined): Promise<void> {
    const socket = socketOf(client);
    const { bytesRead } = socket;
    const working = await this.isWorking(pid);
    if (socket.bytesRead !== bytesRead) return;
    if (working && this.patient) return void socket.setTimeout(this.stepMs);
    socket.destroy(silence());
    if (working) return;
    // The spare connections went the same way, and each would cost another request the same wait.
    for (const other of this.clients)
      if (other.readyForQuery && other.getTransactionStatus() === 'I') socketOf(other).destroy(silence());
  }

  private async isWorking(pid: number | undefined): Promise<boolean> {
    const probe = new this.Client(this.config).on('error', () => {});
    const limit = setTimeout(() => socketOf(probe).destroy(silence()), this.stepMs);
    try {
      await new Promise((resolve, reject) => probe.connect((error: Error) => (error ? reject(error) : resolve(probe))));
      const { rows } = await probe.query(PROBE, [pid, ABANDONED_AFTER * this.timeoutMs]);
      void probe.end();
      return rows[0].working === true;
    } catch (error) {
      socketOf(probe).destroy();
      // A server that has no connection to spare is alive.
      return (error as pg.DatabaseError).code === '53300';
    } finally {
      clearTimeout(limit);
    }
  }
}
