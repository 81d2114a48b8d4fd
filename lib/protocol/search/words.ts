// Cuts text into the words that search compares. It loads no schema, so a page can import it.

/** `joins` is set for a character of a script without spaces, which is a word by itself. */
export type WordVisitor = (hash: number, start: number, end: number, joins: boolean) => void;

type Part = { code: number; kind: 'letter' | 'joining' | 'mark' | 'gap' };

/** Accents, the optional vowels of Hebrew and Arabic, and whatever draws nothing. Other scripts' marks spell the word. */
const DROPPED = /\p{Default_Ignorable_Code_Point}|[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|\u0640/gu;
/** With Hangul's vowels and finals, which make one syllable with what they follow. */
const MARK = /\p{M}|[\u1160-\u11ff]/u;
const UNSPACED = ['Hani', 'Hira', 'Kana', 'Hang', 'Thai', 'Laoo', 'Khmr', 'Mymr', 'Tibt'];
const JOINING = new RegExp(
  String.raw`(?=[\p{L}\p{N}])[${UNSPACED.map((script) => String.raw`\p{scx=${script}}`).join('')}]|\p{Extended_Pictographic}`,
  'u',
);
const LETTER = /[\p{L}\p{N}]/u;

function kindOf(character: string): Part['kind'] {
  if (MARK.test(character)) return 'mark';
  if (JOINING.test(character)) return 'joining';
  return LETTER.test(character) ? 'letter' : 'gap';
}

/** One character at a time, so that a match has a place in the original text. Upper case folds ß and ς. */
function foldCharacter(character: string): string {
  return character.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase().replace(DROPPED, '');
}

export function foldWord(word: string): string {
  return Array.from(word, foldCharacter).join('');
}

/** Enough for any language. A text that runs through all of Unicode only makes it start again. */
const MOST_CACHED = 50_000;
const cache = new Map<number, Part[]>();

function partsOf(code: number): Part[] {
  let parts = cache.get(code);
  if (!parts) {
    const folded = foldCharacter(String.fromCodePoint(code));
    parts = Array.from(folded, (character) => ({ code: character.codePointAt(0) ?? 0, kind: kindOf(character) }));
    if (cache.size >= MOST_CACHED) cache.clear();
    cache.set(code, parts);
  }
  return parts;
}

const ASCII_LETTERS = Uint8Array.from({ length: 128 }, (_, code) => {
  const [part] = partsOf(code);
  return part?.kind === 'letter' ? part.code : 0;
});

/** FNV-1a. Stored postings are keyed by it. */
export const EMPTY_HASH = 0x811c9dc5 | 0;
export const extendHash = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

/** Visits each word in order, with the hash of its folded form. It runs on every message, so it makes no strings. */
export function eachWord(text: string, visit: WordVisitor): void {
  let hash = EMPTY_HASH;
  let start = -1;
  let joins = false;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit < 128) {
      const letter = ASCII_LETTERS[unit] as number;
      if (start >= 0 && (letter === 0 || joins)) {
        visit(hash, start, at, joins);
        start = -1;
      }
      if (letter === 0) continue;
      hash = extendHash(start < 0 ? EMPTY_HASH : hash, letter);
      if (start < 0) start = at;
      joins = false;
      continue;
    }
    const point = text.codePointAt(at) as number;
    const next = at + (point > 0xffff ? 2 : 1);
    let end = at;
    for (const { code, kind } of partsOf(point)) {
      if (start >= 0 && kind !== 'mark' && (kind !== 'letter' || joins)) {
        visit(hash, start, end, joins);
        start = -1;
      }
      if (kind === 'gap' || (kind === 'mark' && start < 0)) continue;
      hash = extendHash(start < 0 ? EMPTY_HASH : hash, code);
      if (start < 0) start = at;
      if (kind !== 'mark') joins = kind === 'joining';
      end = next;
    }
    at = next - 1;
  }
  if (start >= 0) visit(hash, start, text.length, joins);
}
