import { posix } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';

/** One spelling for a resource. Where servers differ (`%2F`, `//`), it takes the reading under which more URIs are equal. */
function normalise(uri: string): string {
  const url = new URL(uri);
  const host = decodePercents(url.hostname).toLowerCase().replace(/\.$/, '');
  const path = decodePercents(url.pathname).replaceAll('\\', '/').normalize('NFC');
  const rest = decodePercents(url.search);
  if (!url.href.startsWith(`${url.protocol}//`) && !path.startsWith('/')) return `${url.protocol}${path}${rest}`;
  const authority = `${host}${url.port && `:${url.port}`}`;
  return `${url.protocol}//${authority}${authority || path ? posix.normalize(path || '/') : ''}${rest}`;
}

export function isControlled(source: string, prefixes: readonly string[]): boolean {
  if (prefixes.length === 0) return false;
  // With the slash, a folder counts as under its own prefix.
  const resource = `${normalise(source)}/`;
  return prefixes.some((prefix) => resource.startsWith(normalise(prefix)));
}
