import { posix } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';

/**
 * The spellings of a resource. Servers differ on whether `%2F..%2F` leaves a folder and on `//`, so there is one with the
 * decoded path resolved and one with it left alone.
 */
function spellingsOf(uri: string): { paths: string[]; query: string } {
  const url = new URL(uri);
  const path = decodePercents(url.pathname).replaceAll('\\', '/').normalize('NFC');
  const query = decodePercents(url.search);
  if (!url.href.startsWith(`${url.protocol}//`) && !path.startsWith('/'))
    return { paths: [url.protocol + path], query };
  const host = decodePercents(url.hostname).toLowerCase().replace(/\.$/, '');
  const root = `${url.protocol}//${host}${url.port && `:${url.port}`}`;
  if (!host && !path) return { paths: [root], query };
  return { paths: [root + posix.normalize(path || '/'), root + (path || '/')], query };
}

/** Whether any spelling of the source is under one of the prefixes. */
export function isControlled(source: string, prefixes: readonly string[]): boolean {
  if (prefixes.length === 0) return false;
  const { paths, query } = spellingsOf(source);
  // With the slash, a folder counts as under its own prefix.
  const spellings = paths.flatMap((path) => [path + query, `${path}/`]);
  return Array.from(new Set(prefixes), spellingsOf).some((prefix) =>
    prefix.paths.some((path) => spellings.some((spelling) => spelling.startsWith(path + prefix.query))),
  );
}
