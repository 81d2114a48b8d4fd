const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cs}\u2800]|(?!\s)\p{Cc}/gu;

/** The form in which names and words are compared: normalised, case-folded, trimmed, with nothing invisible. */
export function fold(text: string): string {
  // Upper case first folds the letters that lower case alone leaves apart, such as ß and ss.
  const caseless = text.replace(INVISIBLE, '').normalize('NFKC').toLowerCase().toUpperCase().toLowerCase();
  return caseless.normalize('NFKC').replace(/\s+/g, ' ').trim();
}
