import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { listIn, objectIn, textIn } from '../traces/fields.ts';
import type { Dialect } from './chat-importer.ts';
import { openai } from './openai.ts';

const KIND = /^(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?$/i;

/** A message as `dumpd`, `messages_to_dict` or `model_dump` wrote it, in the shape of OpenAI's, which its fields follow. */
function unwrap(value: JsonObject): JsonObject | undefined {
  const isConstructor = value.type === 'constructor';
  const kind = KIND.exec(textIn(isConstructor ? listIn(value.id).at(-1) : value.type) ?? '')?.[1]?.toLowerCase();
  const fields = isConstructor ? value.kwargs : (value.data ?? value);
  if (!kind || !isJsonObject(fields) || !('content' in fields)) return undefined;
  const { tool_calls, function_call, reasoning_content } = objectIn(fields.additional_kwargs);
  const calls = [...listIn(fields.tool_calls), ...listIn(fields.invalid_tool_calls)];
  const role = kind === 'chat' ? (textIn(fields.role) ?? 'ai') : kind;
  return { function_call, reasoning_content, ...fields, role, tool_calls: calls.length > 0 ? calls : tool_calls };
}

export const langchain: Dialect = {
  format: 'langchain',
  description: 'LangChain messages and LangGraph states',
  // A graph's state can hold plain `{role, content}` beside its own kind.
  isMessage: (value) => unwrap(value) !== undefined || openai.isMessage(value),
  isOwn: (messages) => messages.some(unwrap),
  read: (message) => openai.read(unwrap(message) ?? message),
};
