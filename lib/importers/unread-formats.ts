import { isJsonObject, type JsonObject } from '../protocol/fields.ts';

const has = (value: unknown, ...fields: string[]): boolean =>
  isJsonObject(value) && fields.every((field) => field in value);
const listHas = (list: unknown, ...fields: string[]): boolean =>
  Array.isArray(list) && list.some((item) => has(item, ...fields));

const UNREAD_FORMATS: Record<string, (value: JsonObject) => boolean> = {
  'an AG2 log': (value) => listHas(value.history, 'name', 'content'),
  'an OpenTelemetry (OTLP) trace': (value) => has(value, 'resourceSpans') || has(value, 'batches'),
  'a Jaeger trace': (value) => listHas(value.data, 'traceID', 'spans'),
  'a Langfuse export': (value) => has(value, 'observations'),
  'a dump of spans': (value) => has(value, 'span_id') || has(value, 'spanId') || has(value.context, 'span_id'),
  'an A2A message': (value) =>
    has(value, 'jsonrpc') || has(value, 'role', 'parts') || has(value.message, 'role', 'parts'),
  'an AutoGen history': (value) => has(value, 'agent_states') || has(value, 'source', 'content'),
  'a list of chat messages': (value) => has(value, 'role', 'content') || listHas(value.messages, 'content'),
};

/** Names a format that people are likely to try and that no importer reads, so that the refusal can say what it saw. */
export function nameUnreadFormat(sample: readonly unknown[]): string | undefined {
  const objects = sample.filter(isJsonObject);
  return Object.entries(UNREAD_FORMATS).find(([, matches]) => objects.some(matches))?.[0];
}
