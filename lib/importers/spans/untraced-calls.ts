// Where only an agent's model is traced, its calls are in one response and their results in the next request.
import type { JsonObject } from '../../protocol/fields.ts';
import { listIn, objectIn, textIn } from '../traces/fields.ts';
import type { Call } from './call.ts';
import { messagesOfModel, type Side } from './content.ts';
import { transferOf } from './handoff-tools.ts';
import type { SpanNode } from './tree.ts';
import { decoded } from './values.ts';
import { type ChatMessage, chatMessagesIn, textOfParts } from './words.ts';

const CALL_PART = /^tool[_-](?:call|use)$/;
const RESULT_PART = /^tool[_-](?:call_response|result)$/;
/** Stands for the id of a result that ends a request and has none, as Monocle's. Only a lone call can claim it. */
const UNLABELLED = Symbol();

const messagesOf = ({ span }: SpanNode, side: Side): ChatMessage[] =>
  chatMessagesIn(decoded(messagesOfModel(span, side)));

const partsOf = ({ parts }: ChatMessage, type: RegExp): JsonObject[] =>
  [parts]
    .flat()
    .map(objectIn)
    .filter((part) => type.test(textIn(part.type) ?? ''));

function requestedBy(model: SpanNode): JsonObject[] {
  return messagesOf(model, 'output').flatMap((message) => {
    const listed = listIn(message.fields.tool_calls).map(objectIn);
    return listed.length > 0
      ? listed.map((call) => ({ ...call, ...objectIn(call.function) }))
      : partsOf(message, CALL_PART);
  });
}

const argumentsOf = (call: JsonObject): unknown => decoded(call.arguments ?? call.args ?? call.input);

function resultsGivenTo(model: SpanNode): Map<unknown, { output: unknown; ok: boolean }> {
  const results = new Map<unknown, { output: unknown; ok: boolean }>();
  const messages = messagesOf(model, 'input');
  for (const message of messages) {
    const { tool_call_id: id, status } = message.fields;
    const key = id ?? (message.side === 'tool' && message === messages.at(-1) ? UNLABELLED : undefined);
    const output = key === undefined ? undefined : textOfParts(message.parts);
    if (id !== undefined || output !== undefined) results.set(key, { output, ok: status !== 'error' });
    for (const part of partsOf(message, RESULT_PART))
      results.set(part.tool_use_id ?? part.id, {
        output: part.response ?? part.result ?? part.content,
        ok: !part.is_error,
      });
  }
  return results;
}

/** A call counts once the model has been asked again: until then it may never have run, or its own span may yet come. */
export function untracedCallsOf(models: SpanNode[]): Call[] {
  // Of nested spans for one request, the innermost is nearest to the provider's own form.
  const requests = models.filter((model, index) => (models[index + 1]?.start.tick ?? Infinity) > model.end.tick);
  return requests.flatMap((model, index) => {
    const next = requests[index + 1];
    const requested = next && next.start.time >= model.end.time ? requestedBy(model) : [];
    if (!next || requested.length === 0) return [];
    const results = resultsGivenTo(next);
    return requested.flatMap((call, ordinal): Call[] => {
      const tool = textIn(call.name);
      const own = call.id === undefined ? undefined : results.get(call.id);
      const result = own ?? (requested.length === 1 ? results.get(UNLABELLED) : undefined);
      const node = { ...model, start: model.end, end: next.start, ordinal };
      if (!tool) return [];
      const args = argumentsOf(call);
      const transfer = transferOf(tool, objectIn(args));
      return [{ node, tool, args, transfer, output: result?.output, ok: result?.ok ?? true, unanswered: !result }];
    });
  });
}

/** A tool's span need not record its arguments. The model's response that asked for the call has them, under its id. */
export function completeCalls(calls: Call[], models: SpanNode[]): void {
  const idOf = ({ node }: Call): unknown => node.span.attributes['gen_ai.tool.call.id'];
  // Null for an id that several calls have, as with models that number the calls of each response anew.
  const lacking = new Map<unknown, Call | null>();
  for (const call of calls)
    if (call.args === undefined && idOf(call) !== undefined)
      lacking.set(idOf(call), lacking.has(idOf(call)) ? null : call);
  if (lacking.size === 0) return;
  for (const requested of models.flatMap(requestedBy)) {
    const call = lacking.get(requested.id);
    if (!call || requested.name !== call.tool) continue;
    call.args = argumentsOf(requested);
    call.transfer = transferOf(call.tool, objectIn(call.args));
  }
}
