/** A stretch of text. If `hidden`, it describes characters that draw nothing or that reorder their neighbours. */
type Piece = { text: string; hidden: boolean; offset: number };

const INVISIBLE = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]`;

const JOINING_SCRIPTS = 'Arab Syrc Mong Nkoo Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr'.split(' ');
const JOINING_LETTER = `[${JOINING_SCRIPTS.map((script) => String.raw`\p{Script=${script}}`).join('')}]`;

const TAG_OFFSET = 0xe0000;
const asTags = (ascii: string): string =>
  String.fromCodePoint(...[...ascii].map((letter) => TAG_OFFSET + letter.charCodeAt(0)));

/** Where an invisible character does its ordinary job. Each rule admits a single one, so none can carry a payload. */
const ORDINARY = [
  String.raw`[\t\n]|\r(?=\n)`,
  // Arabic number signs are format characters that are drawn.
  String.raw`[\u0600-\u0605\u06DD\u08E2]`,
  String.raw`(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]`,
  String.raw`(?<=[\d#*])\uFE0F(?=\u20E3)`,
  String.raw`(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})`,
  String.raw`(?<=${JOINING_LETTER}[\u064B-\u0652]?)[\u200C\u200D](?!${INVISIBLE}|[A-Za-z])`,
].join('|');

const FLAG = String.raw`\u{1F3F4}(?:${['gbeng', 'gbsct', 'gbwls'].map(asTags).join('|')})\u{E007F}`;
const FLAG_OR_HIDDEN = new RegExp(`${FLAG}|((?:(?=${INVISIBLE})(?!${ORDINARY}).){1,1000})`, 'gsu');

function describe(run: string): string {
  const codes = [...run].map((character) => character.codePointAt(0) ?? 0);
  // Tag characters mirror ASCII, and a model reads them as such.
  const letters = codes.map((code) => code - TAG_OFFSET).filter((code) => code >= 0x20 && code < 0x7f);
  if (letters.length > 0) {
    const others = codes.length - letters.length;
    return `hidden: ${String.fromCharCode(...letters)}${others > 0 ? ` +${others}` : ''}`;
  }
  const names = codes.map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
  if (names.length > 1 && new Set(names).size === 1) return `${names[0]} ×${names.length}`;
  return names.slice(0, 3).join(' ') + (names.length > 3 ? ` +${names.length - 3}` : '');
}

export function reveal(text: string): Piece[] {
  const pieces: Piece[] = [];
  let offset = 0;
  for (const { 1: run, index } of text.matchAll(FLAG_OR_HIDDEN)) {
    if (!run) continue;
    if (index > offset) pieces.push({ text: text.slice(offset, index), hidden: false, offset });
    pieces.push({ text: describe(run), hidden: true, offset: index });
    offset = index + run.length;
  }
  if (offset < text.length) pieces.push({ text: text.slice(offset), hidden: false, offset });
  return pieces;
}

/** For places that take only a string: a title, a label, an option. */
export function revealAsString(text: string): string {
  return reveal(text)
    .map((piece) => (piece.hidden ? `⟨${piece.text}⟩` : piece.text))
    .join('');
}

/** The first `length` code units, never half of a surrogate pair. */
export function startOf(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
