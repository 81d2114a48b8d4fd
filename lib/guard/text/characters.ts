import { fold } from './fold.ts';

/** `unspaced` is a letter of a script that does not mark where words end. `silent` neither ends a word nor adds to it. */
export type Character = { kind: 'letter' | 'digit' | 'unspaced' | 'silent' | 'break'; folded: string };

const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** Accents, and the vowel points that Hebrew and Arabic usually leave out. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u0652]|\u0640/g;
const LONGEST_FOLDING = 3;
const MOST_REMEMBERED = 50_000;

function classify(original: string): Character {
  if (/\s/.test(original)) return { kind: 'break', folded: '' };
  const folded = fold(original).normalize('NFD').replace(OPTIONAL_MARKS, '').normalize('NFC');
  if (folded === '') return { kind: 'silent', folded };
  if (folded.length > LONGEST_FOLDING || /[^\p{L}\p{M}\p{N}]/u.test(folded)) return { kind: 'break', folded: '' };
  if (/\p{N}/u.test(folded)) return { kind: 'digit', folded };
  return { kind: UNSPACED.test(folded) ? 'unspaced' : 'letter', folded };
}

const remembered = new Map<number, Character>();

/** Folding one character at a time keeps each word's place in the text as it was written. */
export function characterOf(codePoint: number): Character {
  let character = remembered.get(codePoint);
  if (!character) {
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    character = classify(String.fromCodePoint(codePoint));
    remembered.set(codePoint, character);
  }
  return character;
}
