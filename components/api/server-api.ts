import { headers } from 'next/headers';
import { notFound, redirect } from 'next/navigation';
import { cache } from 'react';
import type { Session } from '@/lib/protocol/access.ts';
import { PROJECT_HEADER, pagePaths } from '@/lib/protocol/paths.ts';
import { apiPath } from './api-path.ts';

type InProcessApi = { fetch(request: Request): Response | Promise<Response>; origin: string };

/** Reads a route as the signed-in viewer, so a page can show nothing that the API would refuse them. */
export async function readApi<Answer>(project: string | null, path: string): Promise<Answer> {
  const cookie = (await headers()).get('cookie') ?? '';
  const api = (globalThis as { hearsayApi?: InProcessApi }).hearsayApi;
  if (!api) throw new Error('The pages need the API in their process. Start them with `hearsay serve`.');

  const request = new Request(new URL(path, api.origin), {
    headers: { cookie, ...(project && { [PROJECT_HEADER]: project }) },
  });
  const response = await api.fetch(request);
  if (response.status === 401) redirect(pagePaths.signIn);
  // A page's input comes from its URL, so a 400 is an address that leads nowhere too.
  if ([400, 403, 404].includes(response.status)) notFound();
  if (!response.ok) throw new Error(`GET ${path} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

export const readSession = cache((): Promise<Session> => readApi(null, apiPath(['session'])));
