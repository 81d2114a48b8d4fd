// A page is a base position and a zero, then for each term its four bytes, the gaps between its positions, and a zero.
// Numbers take seven bits a byte, so a common word costs about a byte for each message that has it. No term or gap has a
// zero byte, so Postgres can cut one term's gaps out of a page without reading it from the start.

/** By term: the log positions of the events that have it. */
export type Postings = Map<number, number[]>;

/** Keyed by its first posting. `position` is 0 unless that term began on an earlier page. */
export type PostingsPage = { term: number; position: number; postings: Buffer };

/** Under the size at which Postgres would compress a row or move it out of line. */
const PAGE_BYTES = 1900;
const TERM_BYTES = 4;
/** A term, the longest number and a zero. */
const LONGEST_STEP = TERM_BYTES + 8 + 1;

/** The page that is being written. */
const draft = Buffer.alloc(PAGE_BYTES);

export function addPosting(postings: Postings, term: number, position: number): void {
  const positions = postings.get(term);
  if (!positions) postings.set(term, [position]);
  else if (positions[positions.length - 1] !== position) positions.push(position);
}

/** Ascending, and each once. Most lists are so already. */
export function inOrder(positions: number[]): number[] {
  for (let index = 1; index < positions.length; index++) {
    if ((positions[index] as number) <= (positions[index - 1] as number))
      return [...new Set(positions)].sort((one, other) => one - other);
  }
  return positions;
}

function writeNumber(into: Buffer, value: number, start: number): number {
  let at = start;
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) into[at++] = 128 + (rest % 128);
  into[at] = rest;
  return at + 1;
}

/** In base 255, with digits from 1. */
function writeTerm(into: Buffer, term: number, start: number): number {
  for (let digit = 0, rest = term; digit < TERM_BYTES; digit++, rest = Math.floor(rest / 255))
    into[start + digit] = 1 + (rest % 255);
  return start + TERM_BYTES;
}

/** The bytes that stand just before a term's gaps, and nowhere else in a page. */
export function markerOf(term: number): Buffer {
  const marker = Buffer.alloc(1 + TERM_BYTES);
  writeTerm(marker, term, 1);
  return marker;
}

/** In order of term and position, each once. `low` is no greater than any position. */
export function encodePages(postings: Postings, low: number): PostingsPage[] {
  const pages: PostingsPage[] = [];
  let key: Omit<PostingsPage, 'postings'> | undefined;
  let at = 0;
  const closePage = (end: number): void => {
    if (key) pages.push({ ...key, postings: Buffer.from(draft.subarray(0, end)) });
  };
  for (const term of Int32Array.from(postings.keys()).sort()) {
    let previous = low - 1;
    for (const position of inOrder(postings.get(term) as number[])) {
      if (!key || at + LONGEST_STEP > PAGE_BYTES) {
        if (previous >= low) draft[at++] = 0;
        closePage(at);
        key = { term, position: previous < low ? 0 : position };
        at = writeNumber(draft, low, 0);
        draft[at++] = 0;
        previous = low - 1;
      }
      if (previous < low) at = writeTerm(draft, term, at);
      at = writeNumber(draft, position - previous, at);
      previous = position;
    }
    draft[at++] = 0;
  }
  closePage(at);
  return pages;
}

class PageReader {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  number(): number {
    let byte = this.bytes[this.at++] ?? 0;
    let value = byte & 127;
    for (let scale = 128; byte >= 128; scale *= 128) {
      byte = this.bytes[this.at++] ?? 0;
      value += (byte & 127) * scale;
    }
    return value;
  }

  term(): number {
    let term = 0;
    for (let digit = TERM_BYTES - 1; digit >= 0; digit--) term = 255 * term + (this.bytes[this.at + digit] ?? 1) - 1;
    this.at += TERM_BYTES;
    return term;
  }

  /** Reads gaps up to a zero or the end, and appends their positions. */
  positions(low: number, into: number[]): void {
    for (let gap = this.number(), position = low - 1; gap > 0; gap = this.number()) {
      position += gap;
      into.push(position);
    }
  }
}

/** Appends a page's postings to `into`. */
export function decodePage(page: Buffer, into: Postings): void {
  const reader = new PageReader(page);
  const [low, _zero] = [reader.number(), reader.number()];
  while (!reader.isDone) {
    const term = reader.term();
    const positions = into.get(term) ?? [];
    if (positions.length === 0) into.set(term, positions);
    reader.positions(low, positions);
  }
}

/** Appends the positions of one term's gaps, cut out of a page whose base is `low`. */
export function decodeGaps(gaps: Buffer, low: number, into: number[]): void {
  new PageReader(gaps).positions(low, into);
}
