const INVISIBLE = /(?:[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}\u2800]|(?!\s)\p{Cc}){1,1000}/gu;
const SPACES = /\s{2,}|[^\S ]/g;

// Normalising takes quadratic time in a run of marks, and can make a text 18 times as long, so both are bounded.
const MARKS_PAST_THIRTY = /((?:\p{M}|\uff9e|\uff9f){30})(?:\p{M}|\uff9e|\uff9f)+/gu;
const NORMALISED_LENGTH = 20_000;

function isPlainAscii(text: string): boolean {
  return /^[ -~\t\n\r]*$/.test(text);
}

function normalise(text: string): string {
  const composed = text.replace(MARKS_PAST_THIRTY, '$1').normalize('NFKC');
  // Upper case first folds the letters that lower case alone leaves apart, such as ß and ss.
  return composed.toLowerCase().toUpperCase().toLowerCase().normalize('NFKC');
}

/** The form in which names and words are compared: normalised, case-folded, trimmed, with nothing invisible. */
export function fold(text: string): string {
  const isPlain = isPlainAscii(text);
  const visible = (isPlain ? text : text.replace(INVISIBLE, '')).trim();
  const start = visible.slice(0, NORMALISED_LENGTH);
  const folded = isPlain ? start.toLowerCase() : normalise(start);
  return (folded.replace(SPACES, ' ') + visible.slice(NORMALISED_LENGTH).toLowerCase()).trim();
}
