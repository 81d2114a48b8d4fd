import { pagePaths } from '@/lib/protocol/paths.ts';
import { apiPath } from '../api/api-path.ts';
import { callApi } from '../api/browser-api.ts';

/** A full load, so that nothing of another session stays in the page's caches. Whatever awaits it stays busy. */
export function leaveFor(address: string): Promise<never> {
  location.assign(address);
  return new Promise(() => {});
}

export async function signOut(then: string = pagePaths.signIn): Promise<void> {
  await callApi(null, apiPath(['session']), { method: 'DELETE' });
  await leaveFor(then);
}

export function post<Answer>(segments: string[], json: object): Promise<Answer> {
  return callApi(null, apiPath(segments), { method: 'POST', json });
}
