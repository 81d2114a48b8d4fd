import { HearsayError } from '../protocol/errors.ts';

const NEWLINE = 0x0a;
/** Under the longest string that Node can make. */
const LONGEST_LINE = 500 * 1024 * 1024;

/** Splits a stream at each line feed, without decoding it. */
export async function* linesOf(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let begun: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      const rest = chunk.subarray(start, end);
      yield length === 0 ? rest : Buffer.concat([...begun, rest]);
      [begun, length, start] = [[], 0, end + 1];
    }
    begun.push(chunk.subarray(start));
    length += chunk.length - start;
    if (length > LONGEST_LINE) throw new HearsayError('too_large', 'A line is longer than the limit of 500 MiB.');
  }
  if (length > 0) yield Buffer.concat(begun);
}
