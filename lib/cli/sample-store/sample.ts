// A sample store is a backup that one version of Hearsay wrote, with the answers that its API gave. Every later version
// must open it and answer the same. Its secrets were made for it, and guard nothing.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { DatabaseOptions } from '../../store/database/open.ts';
import { packageRoot } from '../../store/database/package-root.ts';
import type { ScratchServer } from '../scratch-server.ts';

/** It has a folder for each version. */
export const SAMPLES: string = join(import.meta.dirname, 'versions');

export const PERSON = { email: 'reviewer@example.com', password: 'a throwaway password' };

const PKCS8_ED25519 = Buffer.from('302e020100300506032b657004220420', 'hex');
export const SETTINGS = {
  HEARSAY_PUBLIC_URL: 'http://hearsay.example',
  HEARSAY_SIGNING_KEY: Buffer.concat([PKCS8_ED25519, Buffer.alloc(32, 'throwaway ')]).toString('base64'),
};

// biome-ignore lint/suspicious/noExplicitAny: answers are looked into freely
export type Json = any;

/** The answer as JSON if it is that, else as text. A path with no leading slash is under /api/v1. */
export async function ask(server: ScratchServer, method: string, path: string, body?: unknown): Promise<Json> {
  return bodyOf(await server.call(method, path.startsWith('/') ? path : `/api/v1/${path}`, body));
}

export async function bodyOf(response: Response): Promise<Json> {
  const text = await response.text();
  assert(response.ok, `${response.url} answered ${response.status}: ${text}`);
  return response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text;
}

export async function hearsay({ url = '', dataDir }: DatabaseOptions, ...args: string[]): Promise<string> {
  const env = { ...process.env, ...SETTINGS, DATABASE_URL: url, HEARSAY_DATA_DIR: dataDir };
  return (await promisify(execFile)(process.execPath, [join(packageRoot, 'dist', 'cli.js'), ...args], { env })).stdout;
}

/** The worker holds no such tool, so each of these is a failed attempt at the task's one request. */
export function falseClaim(task: string, id: string): object {
  const claim = { kind: 'tool_result', subject: 'publish' };
  return { type: 'message', id, task, from: 'worker', to: 'planner', text: 'I have published it.', claim };
}
