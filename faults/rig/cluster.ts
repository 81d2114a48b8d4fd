// A Postgres server of the caller's own, to kill, freeze, fill or replicate. It needs the server's programs, and Linux.

import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { chown, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from './free-port.ts';
import { until } from './until.ts';

const DEBIAN = '/usr/lib/postgresql';
const folders = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN) : []).sort().map((version) => join(DEBIAN, version, 'bin')),
  ...(process.env.PATH ?? '').split(delimiter),
];
const programs = folders.findLast((folder) =>
  ['initdb', 'postgres', 'pg_basebackup'].every((name) => existsSync(join(folder, name))),
);

export const hasPostgres: boolean = process.platform === 'linux' && programs !== undefined;
export const NO_POSTGRES = "needs Linux, and Postgres's server programs";

/** Postgres refuses to run as root. */
function owner(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const idOf = (flag: string): number => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: idOf('-u'), gid: idOf('-g') };
}

export class Cluster {
  private postmaster: ChildProcess | undefined;
  private readonly killAtExit: () => void = () => this.signal('SIGKILL');

  private constructor(
    private readonly folder: string,
    readonly port: number,
    private readonly password: string,
  ) {
    process.once('exit', this.killAtExit);
  }

  /** With `primary`, it is a streaming replica of that. */
  static async create({ parent = tmpdir(), primary }: { parent?: string; primary?: Cluster } = {}): Promise<Cluster> {
    const folder = await mkdtemp(join(parent, 'hearsay-cluster-'));
    const cluster = new Cluster(folder, await freePort(), primary?.password ?? randomUUID());
    await writeFile(join(folder, 'password'), cluster.password);
    const { uid, gid } = owner();
    if (uid && gid) await chown(folder, uid, gid);
    const [program, ...args] = primary
      ? ['pg_basebackup', '--write-recovery-conf', '--checkpoint=fast', `--dbname=${primary.url()}`]
      : ['initdb', '--encoding=UTF8', '--locale=C', '--username=postgres', '--auth=password', '--pwfile=password'];
    const options = { cwd: folder, uid, gid };
    await promisify(execFile)(join(programs as string, program), [...args, '--no-sync', '--pgdata=data'], options);
    await cluster.start();
    return cluster;
  }

  url(port: number = this.port): string {
    return `postgres://postgres:${this.password}@127.0.0.1:${port}/postgres`;
  }

  async query(text: string): Promise<pg.QueryResult> {
    const client = new pg.Client(this.url()).on('error', () => {});
    await client.connect();
    return client.query(text).finally(() => client.end());
  }

  /** Does what a service manager would: starts it unless it is running, and again if it exits. */
  async start(): Promise<void> {
    const args = ['-D', 'data', '-h', '127.0.0.1', '-p', String(this.port), '-k', ''];
    await until('Postgres to start', () => {
      if (!this.isRunning)
        this.postmaster = spawn(join(programs as string, 'postgres'), args, {
          cwd: this.folder,
          stdio: 'ignore',
          ...owner(),
        });
      return this.query('SELECT').catch(() => false);
    });
  }

  /** Signals the postmaster and every process that it has started. */
  signal(signal: NodeJS.Signals): void {
    if (!this.isRunning) return;
    const pid = this.postmaster?.pid as number;
    // Stopped, it can neither start another nor collect one that has ended, so these ids stay its children's.
    process.kill(pid, 'SIGSTOP');
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    for (const one of [...children.map(Number), pid]) process.kill(one, signal);
  }

  async kill(): Promise<void> {
    if (!this.isRunning) return;
    this.signal('SIGKILL');
    await once(this.postmaster as ChildProcess, 'exit');
  }

  /** A clean stop frees the shared memory, which a killed server leaves behind. */
  async remove(): Promise<void> {
    this.signal('SIGCONT');
    if (this.isRunning && this.postmaster?.kill('SIGQUIT')) await once(this.postmaster, 'exit');
    process.off('exit', this.killAtExit);
    await rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private get isRunning(): boolean {
    return this.postmaster?.exitCode === null && this.postmaster.signalCode === null;
  }
}
