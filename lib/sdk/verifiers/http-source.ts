// How every verifier reaches a URL: one GET, to the configured host, with no redirect followed.
import type { Claim } from '../../protocol/events.ts';
import type { Check, Finding } from '../options.ts';
import { type ClaimedPath, segmentsOf } from './claimed-path.ts';
import { readText } from './read-text.ts';
import { findingOf } from './scope.ts';

export type HttpSource = {
  /** It goes on the record as the source, so keep secrets in `headers`. */
  url: string;
  /** Appended to the path of `url`. */
  path?: ClaimedPath;
  headers?: Record<string, string>;
};

export function urlFor({ url, path }: HttpSource, claim: Claim): string {
  const target = new URL(url);
  if (!['http:', 'https:'].includes(target.protocol) || target.username || target.password)
    throw new Error("A verifier's URL must be http or https, with no user or password in it.");
  if (path)
    target.pathname = [target.pathname.replace(/\/$/, ''), ...segmentsOf(path, claim).map(encodeURIComponent)].join(
      '/',
    );
  return target.href;
}

/** A redirect could end at a sign-in page that answers 200, or at any host, so it is an answer like any other. */
export function get(source: HttpSource, { claim, signal }: Check): Promise<Response> {
  return fetch(urlFor(source, claim), { headers: source.headers, redirect: 'manual', signal });
}

/** An error page says nothing about the claim, whatever is in it. */
export async function checkBody(
  source: HttpSource & { maxBytes?: number },
  check: Check,
  judge: (text: string, source: string) => Finding,
): Promise<Finding> {
  const { status, body, url } = await get(source, check);
  if (status === 200 && body) return judge(await readText(body, source.maxBytes), url);
  await body?.cancel();
  return findingOf(undefined, url, { status });
}
