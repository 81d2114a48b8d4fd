// A page is a base position, then for each term its four bytes, the gaps between its positions, and a zero.
// Numbers take seven bits a byte, so a common word costs about a byte for each message that has it.

/** By term: the log positions of the events that have it. */
export type Postings = Map<number, number[]>;

/** Keyed by its first posting. `position` is 0 unless that term began on an earlier page. */
export type PostingsPage = { term: number; position: number; postings: Buffer };

/** Under the size at which Postgres would compress a row or move it out of line. */
const PAGE_BYTES = 1900;
/** A term, the longest number and a zero. */
const LONGEST_STEP = 4 + 8 + 1;

export function addPosting(postings: Postings, term: number, position: number): void {
  const positions = postings.get(term);
  if (!positions) postings.set(term, [position]);
  else if (positions[positions.length - 1] !== position) positions.push(position);
}

/** The page that is being written. */
const draft = Buffer.alloc(PAGE_BYTES);

function writeNumber(into: Buffer, value: number, start: number): number {
  let at = start;
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) into[at++] = 128 + (rest % 128);
  into[at] = rest;
  return at + 1;
}

/** In order of term and position, each once. `low` is no greater than any position. */
export function encodePages(postings: Postings, low: number): PostingsPage[] {
  const pages: PostingsPage[] = [];
  let first: Omit<PostingsPage, 'postings'> | undefined;
  let at = 0;
  for (const term of Int32Array.from(postings.keys()).sort()) {
    let previous = low - 1;
    for (const position of inOrder(postings.get(term) as number[])) {
      if (!first || at + LONGEST_STEP > PAGE_BYTES) {
        if (first) pages.push({ ...first, postings: Buffer.from(draft.subarray(0, at)) });
        first = { term, position: previous < low ? 0 : position };
        at = writeNumber(draft, low, 0);
        previous = low - 1;
      }
      if (previous < low) at = draft.writeInt32BE(term, at);
      at = writeNumber(draft, position - previous, at);
      previous = position;
    }
    draft[at++] = 0;
  }
  if (first) pages.push({ ...first, postings: Buffer.from(draft.subarray(0, at)) });
  return pages;
}

/** Appends a page's postings to `into`: all of them, or those of one term. */
export function decodePage(page: Buffer, into: Postings, only?: number): void {
  let at = 0;
  const readNumber = (): number => {
    let byte = page[at++] ?? 0;
    let value = byte & 127;
    for (let scale = 128; byte >= 128; scale *= 128) {
      byte = page[at++] ?? 0;
      value += (byte & 127) * scale;
    }
    return value;
  };
  const low = readNumber();
  while (at < page.length) {
    const term = page.readInt32BE(at);
    at += 4;
    const wanted = only === undefined || term === only;
    let positions = wanted ? into.get(term) : undefined;
    if (wanted && !positions) {
      positions = [];
      into.set(term, positions);
    }
    let position = low - 1;
    for (let gap = readNumber(); gap > 0; gap = readNumber()) {
      position += gap;
      positions?.push(position);
    }
  }
}

/** Ascending, and each once. Most lists are so already. */
export function inOrder(positions: number[]): number[] {
  for (let index = 1; index < positions.length; index++) {
    if ((positions[index] as number) <= (positions[index - 1] as number))
      return [...new Set(positions)].sort((one, other) => one - other);
  }
  return positions;
}
