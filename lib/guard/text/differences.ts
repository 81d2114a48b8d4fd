// What makes two requests different however many words they share.
import { isFiller, scanTerms, wordsOf } from './terms.ts';
import { CONJUNCTIONS, NEGATIONS, UNSPACED_NEGATION } from './vocabulary.ts';

export type Difference = 'number' | 'name' | 'negation' | 'swap';

export type Particulars = {
  /** Every word in order, fillers too, with its term and its length. */
  words: { word: number; term: number; length: number }[];
  /** Numbers and ids, as written but for case. */
  numbers: Set<string>;
  names: Set<number>;
  /** The terms of clauses with a negation, and of those without. */
  denied: Set<number>;
  affirmed: Set<number>;
  denials: number;
};

const negations = new Set(wordsOf(NEGATIONS));
const conjunctions = new Set(wordsOf(CONJUNCTIONS));

/** Anything with a digit, or joined up as an address, a path or an identifier is; and numbers in Chinese numerals. */
const TOKEN = /[a-z\p{Nd}]+(?:[-_./:@,][a-z\p{Nd}]+)*|[〇零一二三四五六七八九十百千万]{2,}/gu;
const EXACT = /[\p{Nd}_./@\u3007-\u9fff]/u;
const CLAUSE_END = /[,;:.!?\n，；：。！？、،؛؟।]/;
const SENTENCE_END = /[:.!?\n]/;
/** A longer word in capitals is more likely shouted than an acronym. */
const NAME = /^(?!\p{Lu}{5})\p{Lu}/u;
const QUOTE = /["`“«「『]$|\s['‘]$/;

/** Whether a word negates its clause. `word`, `start` and `end` are as `scanTerms` gave them. */
export function isNegation(text: string, start: number, end: number, word: number): boolean {
  if (negations.has(word)) return true;
  if (end - start === 1 && start > 1) return /^n['’]t$/i.test(text.slice(start - 2, end));
  return text.charCodeAt(start) >= 0xe00 && UNSPACED_NEGATION.test(text.slice(start, end + 2));
}

export function particularsOf(text: string, length: number): Particulars {
  const tokens = text.slice(0, length).toLowerCase().match(TOKEN) ?? [];
  const numbers = new Set(tokens.filter((token) => EXACT.test(token)).map((token) => token.normalize('NFKC')));
  const found: Particulars = {
    words: [],
    numbers,
    names: new Set(),
    denied: new Set(),
    affirmed: new Set(),
    denials: 0,
  };
  let clause: number[] = [];
  let isDenied = false;
  let previousEnd = 0;
  const endClause = (): void => {
    for (const term of clause) (isDenied ? found.denied : found.affirmed).add(term);
    if (isDenied) found.denials++;
    clause = [];
    isDenied = false;
  };
  scanTerms(text, length, (term, start, end, word) => {
    const gap = text.slice(previousEnd, start);
    if (CLAUSE_END.test(gap) || conjunctions.has(word)) endClause();
    if (isNegation(text, start, end, word)) isDenied = true;
    else if (!isFiller(term)) {
      clause.push(term);
      const isCapitalised = previousEnd > 0 && !SENTENCE_END.test(gap) && NAME.test(text.slice(start, end));
      if (isCapitalised || QUOTE.test(gap)) found.names.add(word);
    }
    found.words.push({ word, term, length: end - start });
    previousEnd = end;
  });
  endClause();
  return found;
}

const hasOwn = <Item>(some: Set<Item>, others: Set<Item>): boolean => [...some].some((item) => !others.has(item));
const allWords = ({ words }: Particulars): Set<number> => new Set(words.map(({ word }) => word));

function deniesSome(one: Particulars, other: Particulars): boolean {
  return [...one.denied].some((term) => !one.affirmed.has(term) && other.affirmed.has(term) && !other.denied.has(term));
}

/** A clause is only a rough guess at a negation's reach, so two texts that deny as often must each deny the other. */
function denies(one: Particulars, other: Particulars): boolean {
  return deniesSome(one, other) && (one.denials > other.denials || deniesSome(other, one));
}

/** A name of three characters is in four pairs. */
const MOST_SWAPPED_PAIRS = 4;

/** The same sentence with one word exchanged. With no capitals to go by, that is as likely another name as a synonym. */
function isSwap({ words: one }: Particulars, { words: other }: Particulars): boolean {
  const shortest = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shortest && one[head]?.word === other[head]?.word) head++;
  while (head + tail < shortest && one.at(-1 - tail)?.word === other.at(-1 - tail)?.word) tail++;
  const [was, is] = [one.slice(head, one.length - tail), other.slice(head, other.length - tail)];
  const isOneWord = (words: Particulars['words']): boolean =>
    words.some(({ term }) => !isFiller(term)) &&
    (words.length === 1 || (words.length <= MOST_SWAPPED_PAIRS && words.every(({ length }) => length <= 2)));
  return isOneWord(was) && isOneWord(is) && (was.length > 1 || was[0]?.term !== is[0]?.term);
}

/** A number or a name that only one text gives is a detail. It is a difference when each gives its own. */
export function differenceBetween(one: Particulars, other: Particulars): Difference | undefined {
  if (hasOwn(one.numbers, other.numbers) && hasOwn(other.numbers, one.numbers)) return 'number';
  if (one.names.size && hasOwn(one.names, allWords(other)) && hasOwn(other.names, allWords(one))) return 'name';
  if (denies(one, other) || denies(other, one)) return 'negation';
  return isSwap(one, other) ? 'swap' : undefined;
}
