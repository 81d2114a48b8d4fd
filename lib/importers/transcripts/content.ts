// A message's content: a string, or blocks as OpenAI, Anthropic, Google, LangChain and the AI SDK write them.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { checkNesting, stringifyJson } from '../../protocol/json-value.ts';
import { fitName } from '../spans/fit.ts';
import { decoded } from '../spans/values.ts';
import { objectIn, textIn } from '../traces/fields.ts';
import type { Deed } from './transcript.ts';

const MEDIA = /image|audio|video|file|document/;

/** Media is named and not kept. Any other block that is not text is shown as its JSON. */
export function textOf(content: unknown): string {
  if (content === undefined || content === null) return '';
  if (typeof content === 'string') return content;
  if (Array.isArray(content)) return content.map(textOf).join('\n');
  const { type, text, refusal } = objectIn(content);
  if (typeof type === 'string' && MEDIA.test(type)) return `[${type}]`;
  return (typeof text === 'string' ? text : textIn(objectIn(text).value ?? refusal)) ?? stringifyJson(content);
}

/** Arguments that are not a JSON object, such as a model's broken JSON, are kept under `input`. */
function argsOf(written: unknown): JsonObject {
  if (written === undefined || written === null || written === '') return {};
  try {
    if (typeof written === 'string') checkNesting(Buffer.from(written));
    const args = decoded(written);
    return isJsonObject(args) ? args : { input: written };
  } catch {
    return { input: written };
  }
}

export function callOf(value: unknown): Deed {
  const call = objectIn(value);
  const inner = objectIn(call.function ?? call.custom ?? call);
  const tool = fitName(textIn(inner.name ?? call.toolName ?? call.type) ?? 'unnamed tool');
  const id = textIn(call.call_id ?? call.callId ?? call.toolCallId ?? call.toolUseId ?? call.id);
  return { kind: 'call', id, tool, args: argsOf(inner.arguments ?? inner.args ?? inner.input ?? inner.action) };
}

export function resultOf(value: unknown): Deed {
  const result = objectIn(value);
  const call = textIn(
    result.tool_call_id ??
      result.tool_use_id ??
      result.call_id ??
      result.callId ??
      result.toolCallId ??
      result.toolUseId,
  );
  const ok = result.is_error !== true && result.status !== 'error' && result.status !== 'failed';
  const output = result.content ?? result.output ?? result.result ?? result.response;
  const isBlocks = [output]
    .flat()
    .every(
      (block) =>
        textIn(objectIn(block).type) && ('text' in objectIn(block) || MEDIA.test(String(objectIn(block).type))),
    );
  return {
    kind: 'result',
    call,
    tool: textIn(result.name ?? result.toolName),
    ok,
    output: isBlocks ? textOf(output) : output,
  };
}

/** What a block or a Responses item does, unless it is plain content. */
export function deedsOfBlock(value: unknown): Deed[] | undefined {
  const block = objectIn(value);
  const type = textIn(block.type) ?? '';
  const [call, result] = [
    block.functionCall ?? block.function_call ?? block.toolUse,
    block.functionResponse ?? block.function_response ?? block.toolResult,
  ];
  if (!type && (call || result)) return [call ? callOf(call) : resultOf(result)];
  if (/tool[_-]result$|_call_(?:output|result)$/.test(type)) return [resultOf(block)];
  if (/tool_use$|[_-]call$/.test(type))
    return [callOf(block), ...(block.output == null ? [] : [resultOf({ ...block, call_id: block.id })])];
  if (!/thinking$|^reasoning$/.test(type)) return undefined;
  const thoughts = [block.thinking, block.reasoning, block.text, block.summary, block.content].map(textOf);
  return thoughts.filter(Boolean).map((text) => ({ kind: 'thought', text }));
}

/** In the content's order, with text that stands together as one message. */
export function deedsOfContent(content: unknown): Deed[] {
  const deeds: Deed[] = [];
  for (const block of Array.isArray(content) ? content : [content]) {
    const own = deedsOfBlock(block);
    const [text, last] = [own ? '' : textOf(block), deeds.at(-1)];
    if (own) deeds.push(...own);
    else if (text && last?.kind === 'message') last.text += `\n${text}`;
    else if (text) deeds.push({ kind: 'message', text });
  }
  return deeds;
}
