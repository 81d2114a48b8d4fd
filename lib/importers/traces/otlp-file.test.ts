import { gzipSync } from 'node:zlib';
import { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { expect, test } from 'vitest';
import { recordAgentRun } from '../../api/testing/agent-run.ts';
import { readFile } from '../testing/read-file.ts';

const runs = [recordAgentRun(), recordAgentRun()];
const requests = runs.map((spans) => Buffer.from(ProtobufTraceSerializer.serializeRequest(spans)));
const framed = Buffer.concat(
  requests.flatMap((bytes) => [Buffer.from(bytes.length.toString(16).padStart(8, '0'), 'hex'), bytes]),
);

test.each([
  ['requests in a row', Buffer.concat(requests)],
  ["the Collector's frames", framed],
  ['gzip', gzipSync(framed)],
])('every span is read from %s, in chunks of any size', async (_, file) => {
  for (const chunkBytes of [3, 65_536]) {
    const { format, spans } = await readFile(file, {}, chunkBytes);
    expect(format).toBe('otlp-protobuf');
    expect(spans.map(({ spanId }) => spanId)).toEqual(runs.flat().map((span) => span.spanContext().spanId));
  }
});

test('a file that is cut off is refused', async () => {
  await expect(readFile(framed.subarray(0, -5))).rejects.toThrow('cut off');
  await expect(readFile(requests[0].subarray(0, -5))).rejects.toThrow('not OTLP in protobuf');
});
