import { pagePaths } from './paths.ts';

const HERE = 'http://hearsay.invalid';

/** Where to go after signing in: `next` if a browser would take it for a page of this site, else the home page. */
export function returnPath(next: unknown): string {
  if (typeof next !== 'string' || !next.startsWith('/') || !URL.canParse(next, HERE)) return '/';
  const { origin, pathname, search, hash } = new URL(next, HERE);
  // `/.//host` is on this site, but its path, used again as an address, is not.
  return origin === HERE && !/^\/(\/|api\/|v1\/)/.test(pathname) ? pathname + search + hash : '/';
}

/** The sign-in page, which then leads back to `next`. */
export function signInPath(next: unknown): string {
  const path = returnPath(next);
  return path === '/' ? pagePaths.signIn : `${pagePaths.signIn}?${new URLSearchParams({ next: path })}`;
}
