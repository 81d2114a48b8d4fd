import { execFileSync } from 'node:child_process';

/** Lets `npx vitest` run on its own: the embedded database's thread and scratch servers run from the bundles. */
export default function prepareTests(): void {
  execFileSync(process.execPath, ['scripts/prepare.js', 'server'], { stdio: 'inherit' });
}
