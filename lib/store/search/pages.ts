// A page is a base position, then for each term its four bytes, the gaps between its positions, and a zero.
// Numbers take seven bits a byte, so a common word costs about a byte for each message that has it.

/** By term: the log positions of the events that have it, ascending. */
export type Postings = Map<number, number[]>;

/** Keyed by its first posting. `position` is 0 unless that term began on an earlier page. */
export type PostingsPage = { term: number; position: number; postings: Buffer };

/** Under the size at which Postgres would compress a row or move it out of line. */
const PAGE_BYTES = 1900;
/** A term, the longest number and a zero. */
const LONGEST_STEP = 4 + 8 + 1;

function writeNumber(into: Buffer, value: number, start: number): number {
  let at = start;
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) into[at++] = 128 + (rest % 128);
  into[at] = rest;
  return at + 1;
}

/** In order of term and position. `low` is no greater than any position. */
export function encodePages(postings: Postings, low: number): PostingsPage[] {
  const pages: PostingsPage[] = [];
  let bytes = Buffer.alloc(0);
  let at = 0;
  const closePage = (): void => {
    const page = pages.at(-1);
    if (page) page.postings = bytes.subarray(0, at);
  };
  for (const term of Int32Array.from(postings.keys()).sort()) {
    let previous: number | undefined;
    for (const position of postings.get(term) as number[]) {
      if (at + LONGEST_STEP > bytes.length) {
        closePage();
        bytes = Buffer.allocUnsafe(PAGE_BYTES);
        pages.push({ term, position: previous === undefined ? 0 : position, postings: bytes });
        at = writeNumber(bytes, low, 0);
        previous = undefined;
      }
      if (previous === undefined) at = bytes.writeInt32BE(term, at);
      at = writeNumber(bytes, position - (previous ?? low - 1), at);
      previous = position;
    }
    bytes[at++] = 0;
  }
  closePage();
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

/** Runs seldom overlap, so lists that were appended from several are usually in order already. */
export function inOrder(positions: number[]): number[] {
  for (let index = 1; index < positions.length; index++) {
    if ((positions[index] as number) <= (positions[index - 1] as number))
      return [...new Set(positions)].sort((one, other) => one - other);
  }
  return positions;
}
