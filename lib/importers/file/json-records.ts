import { JsonSplitter } from '../../protocol/json-splitter.ts';
import type { OpenFile } from './open-file.ts';

/** One value of a file, which may not be valid JSON. `list` is which top-level array it is in, counting from 1, or 0. */
export type JsonRecord = { bytes: Buffer; line: number; where: string; list: number };

/** The lines of server-sent events that hold no JSON. */
const STREAM_FIELD = /^(?:data|event|id|retry)?:/;

export async function* jsonRecordsOf({ start, chunks }: OpenFile): AsyncGenerator<JsonRecord> {
  const found: JsonRecord[] = [];
  const splitter = new JsonSplitter(start, ({ bytes, line, list, item }) => {
    if (item > 0) found.push({ bytes, line, list, where: `line ${line}, item ${item}` });
    else if (!STREAM_FIELD.test(bytes.toString('latin1', 0, 8)))
      found.push({ bytes, line, list, where: `line ${line}` });
  });
  for await (const chunk of chunks) {
    splitter.push(chunk);
    yield* found.splice(0);
  }
  splitter.end();
  yield* found;
}
