import type { Problem } from '@/lib/protocol/errors.ts';
import { PROJECT_HEADER, pagePaths } from '@/lib/protocol/paths.ts';
import { signInPath } from '@/lib/protocol/return-path.ts';
import { parseExactJson } from './exact-json.ts';

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code?: Problem['code'],
  ) {
    super(message);
  }
}

export type Call = { method?: 'POST' | 'PUT' | 'DELETE'; json?: unknown; file?: Blob | FormData; signal?: AbortSignal };

async function fetchApi(project: string | null, path: string, { method, json, file, signal }: Call): Promise<Response> {
  const response = await fetch(path, {
    method,
    signal,
    headers: {
      ...(project && { [PROJECT_HEADER]: project }),
      ...(json !== undefined && { 'content-type': 'application/json' }),
    },
    body: json === undefined ? file : JSON.stringify(json),
  }).catch(() => {
    throw new ApiError('The server could not be reached.');
  });
  if (response.status === 401 && location.pathname !== pagePaths.signIn)
    location.assign(signInPath(location.pathname + location.search));
  if (!response.ok) {
    const answer: { error?: Problem } = await response.json().catch(() => ({}));
    throw new ApiError(answer.error?.message ?? `The server answered ${response.status}.`, answer.error?.code);
  }
  return response;
}

/** Calls a route with the session cookie. Throws an `ApiError` whose message can be shown. */
export async function callApi<Answer>(project: string | null, path: string, call: Call = {}): Promise<Answer> {
  return parseExactJson((await (await fetchApi(project, path, call)).text()) || 'null') as Answer;
}

/** Saves a route's answer as a file. A link cannot, since it sends no project header. */
export async function downloadApi(project: string, path: string, name: string, call: Call = {}): Promise<void> {
  const href = URL.createObjectURL(await (await fetchApi(project, path, call)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
