const PLAIN = /^[ -~\t\n\r]*$/;
const INVISIBLE = /(?:[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}\u2800]|(?!\s)\p{Cc}){1,1000}/gu;
const SPACES = /\s{2,}|[^\S ]/g;

// Normalising takes quadratic time in a run of marks, and can make a text 18 times as long, so both are bounded.
const MARKS_PAST_THIRTY = /((?:\p{M}|\uff9e|\uff9f){30})(?:\p{M}|\uff9e|\uff9f)+/gu;
const NORMALISED_LENGTH = 20_000;

/** The form in which names and words are compared: normalised, case-folded, trimmed, with nothing invisible. */
export function fold(text: string): string {
  if (PLAIN.test(text)) return text.toLowerCase().replace(SPACES, ' ').trim();
  const visible = text.replace(INVISIBLE, '').replace(SPACES, ' ').trim();
  const start = visible.slice(0, NORMALISED_LENGTH).replace(MARKS_PAST_THIRTY, '$1').normalize('NFKC');
  // Upper case first folds the letters that lower case alone leaves apart, such as ß and ss.
  const caseless = start.toLowerCase().toUpperCase().toLowerCase().normalize('NFKC');
  return (caseless.replace(SPACES, ' ') + visible.slice(NORMALISED_LENGTH).toLowerCase()).trim();
}
