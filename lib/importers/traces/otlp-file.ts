// OTLP in protobuf, as a file: requests in a row, or each after its length as the Collector's file exporter writes them.
import { HearsayError } from '../../protocol/errors.ts';
import { LARGEST_VALUE } from '../../protocol/json-splitter.ts';
import type { BinaryImporter } from '../importer.ts';
import { TASK_NOT_APPLIED } from '../trace-importer.ts';
import { spansOfOtlpProtobuf } from './otlp-protobuf.ts';

const LENGTH_BYTES = 4;
/** The tag of `resource_spans`. As the first byte of a length, it would mean more than 160 MiB. */
const FIRST_TAG = 0x0a;
/** A span's first two fields: a trace id of 16 bytes, and the start of a span id of 8. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are protobuf's tags and lengths
const SPAN_IDS = /\n\x10.{16}\x12\x08/s;

async function* requestsIn(chunks: AsyncIterable<Buffer>, isFramed: boolean): AsyncGenerator<Buffer> {
  let [held, length, wanted]: [Buffer[], number, number] = [[], 0, isFramed ? LENGTH_BYTES : Infinity];
  for await (const chunk of chunks) {
    held.push(chunk);
    length += chunk.length;
    if (length > LARGEST_VALUE)
      throw new HearsayError(
        'too_large',
        `An OTLP request is larger than the limit of ${LARGEST_VALUE / 2 ** 20} MiB.`,
      );
    if (length < wanted) continue;
    let rest = Buffer.concat(held);
    for (;;) {
      wanted = LENGTH_BYTES + (rest.length < LENGTH_BYTES ? 0 : rest.readUInt32BE());
      if (rest.length < wanted) break;
      yield rest.subarray(LENGTH_BYTES, wanted);
      rest = rest.subarray(wanted);
    }
    [held, length] = [[rest], rest.length];
  }
  if (!isFramed) yield Buffer.concat(held);
  else if (length > 0) throw new HearsayError('invalid_input', 'The file is cut off: its last request is unfinished.');
}

export const otlpFile: BinaryImporter = {
  format: 'otlp-protobuf',
  description: 'OTLP protobuf',
  recognisesBytes: (start) =>
    (start[0] === FIRST_TAG || start[LENGTH_BYTES] === FIRST_TAG) && SPAN_IDS.test(start.toString('latin1')),
  async *read({ start, chunks }, { task }) {
    if (task) yield TASK_NOT_APPLIED;
    let count = 0;
    for await (const request of requestsIn(chunks, start[0] !== FIRST_TAG)) {
      count++;
      for (const span of spansOfOtlpProtobuf(request))
        yield 'reason' in span ? { ...span, where: `request ${count}: ${span.where}` } : { span };
    }
  },
};
