import type { Range } from './match.ts';

const LEAD_IN = 24;

/** Moves a cut that would split a surrogate pair. */
const cutAt = (text: string, at: number): number => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at);

/** About `length` code units of a text, from just before its first match, and the matches' places in that. */
export function excerptOf(text: string, matches: Range[], length: number): { text: string; matches: Range[] } {
  const first = matches[0]?.[0] ?? 0;
  const start = first > 2 * LEAD_IN ? cutAt(text, first - LEAD_IN) : 0;
  const end = cutAt(text, start + length);
  const opening = start > 0 ? '…' : '';
  const shift = opening.length - start;
  return {
    text: opening + text.slice(start, end) + (end < text.length ? '…' : ''),
    matches: matches.filter(([from]) => from < end).map(([from, to]) => [from + shift, Math.min(to, end) + shift]),
  };
}
