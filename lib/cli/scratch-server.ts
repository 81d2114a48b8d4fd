import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { packageRoot } from '../store/database/package-root.ts';
import { type ScratchLocation, scratchLocation } from '../store/database/scratch.ts';

export type ScratchServerOptions = {
  /** A database that the caller removes. By default the server has its own, which `stop` removes. */
  location?: ScratchLocation;
  /** Needs the full build. */
  dashboard?: boolean;
  /** An admin key. By default a random one. */
  key?: string;
  env?: Record<string, string>;
  /** An installed `hearsay` to run instead of this checkout's, where, and as whom. */
  installed?: { bin: string; cwd: string; uid?: number; gid?: number };
};

export type ScratchServer = {
  url: string;
  key: string;
  process: ChildProcess;
  /** Everything that it has printed, on either stream. */
  output(): string;
  /** Sends JSON with the admin key. */
  call(method: string, path: string, body?: unknown): Promise<Response>;
  /** Resolves with the exit code, or null if the signal killed it. May be called again. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
};

/**
 * Runs the built `hearsay serve` as a process on a free loopback port, for tests and benchmarks.
 * If it exits before it is ready, this rejects with its exit code and what it printed.
 */
export async function scratchServer(options: ScratchServerOptions = {}): Promise<ScratchServer> {
  const { dashboard = false, key = randomBytes(24).toString('base64url') } = options;
  const location = options.location ?? (await scratchLocation());
  const { bin = join(packageRoot, 'dist', 'cli.js'), ...place } = options.installed ?? {};
  const args = [bin, 'serve', ...(dashboard ? [] : ['--no-dashboard'])];
  const child = spawn(process.execPath, args, {
    ...place,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...process.env,
      PORT: '0',
      HOST: undefined,
      DATABASE_URL: location.url,
      HEARSAY_DATA_DIR: location.dataDir,
      HEARSAY_ADMIN_KEY: key,
      HEARSAY_PUBLIC_URL: undefined,
      ...options.env,
    },
  });

  const killChild = (): boolean => child.kill('SIGKILL');
  process.once('exit', killChild);
  const ended = new Promise<number | null>((resolve) => child.once('close', resolve)).finally(async () => {
    process.off('exit', killChild);
    if (!options.location) await location.remove();
  });

  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        output += text;
        const listening = /listening on (\S+)\n/.exec(output)?.[1];
        if (listening) resolve(listening);
      });
    }
    ended.then((code) => reject(new Error(`The server exited with code ${code}:\n${output}`)), reject);
  });

  return {
    url,
    key,
    process: child,
    output: () => output,
    call: (method, path, body) =>
      fetch(url + path, {
        method,
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
      }),
    stop: (signal = 'SIGTERM') => {
      child.kill(signal);
      return ended;
    },
  };
}
