// Finds the words in recorded content: plain text, or chat messages in any provider's or framework's form.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { objectIn, textIn } from '../traces/fields.ts';
import { isHuman } from '../transcripts/transcript.ts';
import type { Side } from './content.ts';
import { decoded } from './values.ts';

/** `parts` is the message's content, in whatever form. `fields` is the message itself, for its tool calls. */
export type ChatMessage = { side?: Side | 'tool'; parts: unknown; fields: JsonObject };

const DEPTH = 6;
const ROLES: [RegExp, ChatMessage['side']][] = [
  [/^(?:user|human)/i, 'input'],
  [/^(?:assistant|ai|model|agent)/i, 'output'],
  [/^(?:tool|function)/i, 'tool'],
  [/^(?:system|developer)/i, undefined],
];
/** The fields under which requests, responses and graph states hold their messages. */
const HOLDERS =
  'messages contents choices candidates generations new_message message update inputs outputs input output'.split(' ');
const NOT_SAID = /reasoning|thinking|tool|function/;

/** The text among a message's parts, without its reasoning, tool calls and tool results. */
export function textOfParts(parts: unknown, depth = DEPTH): string | undefined {
  if (typeof parts === 'string') return parts.trim() ? parts : undefined;
  if (depth === 0) return undefined;
  if (Array.isArray(parts)) return parts.flatMap((part) => textOfParts(part, depth - 1) ?? []).join('\n') || undefined;
  const part = objectIn(parts);
  if (part.thought === true || NOT_SAID.test(textIn(part.type) ?? '')) return undefined;
  return textOfParts(part.text ?? part.content ?? part.parts, depth - 1);
}

/** A span event's content is a string, which holds either JSON parts or the text itself. */
function eventParts(encoded: unknown): unknown {
  const parts = decoded(encoded);
  const isPart = (part: unknown): boolean =>
    ['text', 'content', 'toolUse', 'toolResult', 'tool_calls', 'reasoningContent'].some((key) => key in objectIn(part));
  return [parts].flat().some(isPart) ? parts : encoded;
}

function messageOf(value: JsonObject): ChatMessage | undefined {
  // LangChain serialises a message as its class and arguments, or as its type and data.
  const fields = objectIn(value.kwargs ?? (value.type && value.data) ?? value);
  const parts = 'encoded' in fields ? eventParts(fields.encoded) : (fields.parts ?? fields.content);
  const kind = Array.isArray(value.id) ? value.id.at(-1) : parts !== undefined && value.type;
  const role = textIn(fields.role ?? kind);
  const stated = role && ROLES.find(([name]) => name.test(role));
  if (stated) return { side: stated[1], parts, fields };
  // Monocle writes `{"human": "…"}`.
  const [only, ...others] = Object.keys(value);
  const named = others.length === 0 && /^(?:user|human|assistant|ai|model|system|tool)$/.test(only ?? '');
  return named ? messageOf({ role: only, content: value[only as string] }) : undefined;
}

/** The chat messages in a value, oldest first. Empty if it is not made of any. */
export function chatMessagesIn(value: unknown, depth = DEPTH): ChatMessage[] {
  if (depth === 0) return [];
  if (Array.isArray(value)) {
    const [role, content] = value;
    const pair = value.length === 2 && /^(?:user|human)$/.test(textIn(role) ?? '') && messageOf({ role, content });
    return pair ? [pair] : value.flatMap((item) => chatMessagesIn(decoded(item), depth - 1));
  }
  if (!isJsonObject(value)) return [];
  const message = messageOf(value);
  if (message) return [message];
  for (const holder of [...HOLDERS, 'content']) {
    const messages = typeof value[holder] === 'object' ? chatMessagesIn(value[holder], depth - 1) : [];
    if (messages.length > 0) return messages;
  }
  return [];
}

/** ADK tells an agent of another's calls in the user's voice. */
const RETOLD_CALL = /^For context:\s+\[.{1,200}?\] (?:called tool `|`.{1,200}?` tool returned)/;

/** The latest words of one side of a chat. An answer is never looked for before the last question. */
function latestWords(messages: ChatMessage[], side: Side): Said {
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as ChatMessage;
    const words = message.side === side || message.side === 'input' ? textOfParts(message.parts) : undefined;
    if (words === undefined || RETOLD_CALL.test(words)) continue;
    if (message.side !== side) return {};
    // In a group chat, other agents speak in the user's role, under their own names.
    const name = textIn(message.fields.name);
    const opener = messages.find((other) => other.side === 'input');
    return { words, by: name === opener?.fields.name || isHuman(name) ? undefined : name };
  }
  return {};
}

const REQUEST_FIELDS =
  'prompt task task_description question message request query input instruction instructions'.split(' ');

/** The words in a tool's or an agent's arguments that are meant for the agent. */
export function requestIn(args: JsonObject): string | undefined {
  const only = Object.keys(args).length === 1 ? Object.values(args) : [];
  const request = [...REQUEST_FIELDS.map((name) => args[name]), args.description, ...only].find(textIn);
  return textIn(request) && [request, textIn(args.context)].filter(Boolean).join('\n\n');
}

function wordsOfValue(value: unknown, side: Side): string | undefined {
  if (typeof value === 'string') return textOfParts(value);
  const isText = (part: unknown): boolean => typeof part === 'string' || typeof objectIn(part).text === 'string';
  const parts = isJsonObject(value) ? value.content : value;
  if (Array.isArray(parts) && parts.every(isText)) return textOfParts(parts);
  if (!isJsonObject(value)) return undefined;
  // CrewAI describes the task around its answer.
  if (side === 'output' && textIn(value.raw) && 'json_dict' in value) return value.raw as string;
  // Any field of a structured answer may be the one that swayed its reader, so only a lone one stands for it.
  const [only, ...others] = Object.values(value);
  return side === 'input' ? requestIn(value) : others.length === 0 ? textIn(only) : undefined;
}

/** `words` is what was said, and `by` who the chat says said it. Content that is neither text nor a chat is `data`, and stands in where nothing was. */
export type Said = { words?: string; by?: string; data?: unknown };

export function saidIn(content: unknown, side: Side): Said {
  const value = decoded(content);
  const messages = chatMessagesIn(value);
  if (messages.length > 0) return latestWords(messages, side);
  const words = wordsOfValue(value, side);
  const isEmpty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
  return words !== undefined || isEmpty ? { words } : { data: content };
}

const MARK_LENGTH = 60;

/** An answer's start and end, by either of which it is known in a longer text. */
export function marksOf(answer = ''): string[] {
  const text = answer.trim();
  return text ? [...new Set([text.slice(0, MARK_LENGTH), text.slice(-MARK_LENGTH)])] : [];
}

export const quotes = (text: string | undefined, marks: string[]): boolean =>
  marks.some((mark) => text?.includes(mark));
