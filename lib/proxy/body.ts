import type { IncomingMessage } from 'node:http';
import { isJsonObject, type JsonObject } from '../protocol/fields.ts';
import { parseJson } from '../protocol/json-value.ts';
import { Problem } from './problem.ts';

const JSON_TYPE = /^application\/(a2a\+)?json\s*(;\s*charset="?utf-8"?\s*)?$/i;

/** Stops at the limit, and leaves the connection open for the answer. */
export async function readBytes(stream: IncomingMessage, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > limit) throw new Problem('size', `The body is larger than the limit of ${limit / 2 ** 20} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The agent is only ever sent this value written anew, so it cannot read a repeated key otherwise than the guard did. */
export async function readJsonBody(request: IncomingMessage, limit: number): Promise<JsonObject> {
  const { 'content-type': type = '', 'content-encoding': encoding = 'identity' } = request.headers;
  const bytes = await readBytes(request, limit);
  if (bytes.length === 0) return {};
  if (!JSON_TYPE.test(type) || encoding !== 'identity')
    throw new Problem('encoding', 'Send application/json or application/a2a+json, in UTF-8 and uncompressed.');
  const body = parseJson(bytes);
  if (!isJsonObject(body)) throw new Problem('request', 'Send one JSON object. Batches are not accepted.');
  return body;
}
