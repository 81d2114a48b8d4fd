import { execFileSync } from 'node:child_process';

/** Lets `npx vitest` run on its own: the embedded database's thread runs from the bundle. */
export default function prepareStore(): void {
  execFileSync(process.execPath, ['scripts/prepare.js', 'store'], { stdio: 'inherit' });
}
