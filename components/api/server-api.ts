import { headers } from 'next/headers';
import { notFound, redirect } from 'next/navigation';
import { cache } from 'react';
import type { Session } from '@/lib/protocol/access.ts';
import { PAGE_HEADER, PROJECT_HEADER } from '@/lib/protocol/paths.ts';
import { signInPath } from '@/lib/protocol/return-path.ts';
import { apiPath } from './api-path.ts';

type InProcessApi = { fetch(request: Request): Response | Promise<Response>; origin: string };

function runningApi(): InProcessApi {
  const api = (globalThis as { hearsayApi?: InProcessApi }).hearsayApi;
  if (!api) throw new Error('The pages need the API in their process. Start them with `hearsay serve`.');
  return api;
}

/** The address that the server gives in its own links. */
export function serverOrigin(): string {
  return runningApi().origin;
}

async function fetchAsViewer(project: string | null, path: string): Promise<Response> {
  const cookie = (await headers()).get('cookie') ?? '';
  const api = runningApi();
  const request = new Request(new URL(path, api.origin), {
    headers: { cookie, ...(project && { [PROJECT_HEADER]: project }) },
  });
  return api.fetch(request);
}

async function answerOf<Answer>(response: Response, path: string): Promise<Answer> {
  // A query can hold a token, which has no place in a log.
  if (!response.ok) throw new Error(`GET ${path.split('?')[0]} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** Reads a route as the signed-in viewer, so a page can show nothing that the API would refuse them. */
export async function readApi<Answer>(project: string | null, path: string): Promise<Answer> {
  const response = await fetchAsViewer(project, path);
  if (response.status === 401) redirect(signInPath((await headers()).get(PAGE_HEADER)));
  // A page's input comes from its URL, so a 400 is an address that leads nowhere too.
  if ([400, 403, 404].includes(response.status)) notFound();
  return answerOf(response, path);
}

/** For a page that anyone may open: null if the route refuses this visitor, or finds nothing. */
export async function readIfThere<Answer>(path: string): Promise<Answer | null> {
  const response = await fetchAsViewer(null, path);
  return response.status >= 400 && response.status < 500 ? null : answerOf(response, path);
}

export const readSession = cache((): Promise<Session> => readApi(null, apiPath(['session'])));

/** A project of the viewer's, with their role in it. */
export async function readProject(slug: string): Promise<Session['projects'][number]> {
  return (await readSession()).projects.find((project) => project.slug === slug) ?? notFound();
}
