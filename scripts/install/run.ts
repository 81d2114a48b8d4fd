import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export type Place = { cwd: string; uid?: number; gid?: number; env?: Record<string, string> };

/** Resolves with what the program printed. It gets none of the settings that `npm run` hands down, as in a user's shell. */
export async function run(program: string, args: string[], { env, ...place }: Place): Promise<string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache)$)|HEARSAY_|DATABASE_)/.test(name),
  );
  const options = { ...place, env: { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${program} ${args.join(' ')} failed:\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}
