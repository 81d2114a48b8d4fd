import { isJsonObject } from '../../protocol/fields.ts';

/** One conversation's messages, each with its path in the document. */
export type MessageList = { path: string; value: unknown }[];

/** As deep as LangGraph's checkpoints and AutoGen's states keep theirs. */
const DEPTH = 5;
/** What a model answered belongs to the conversation that it was given. */
const REPLY = /^(?:outputs?|choices|response|completion)$/;

export const listAt = (items: unknown[], path: string): MessageList =>
  items.map((value, index) => ({ path: `${path}[${index}]`, value }));

/** Every list of messages in a document, under whatever names. */
export function messageListsIn(
  value: unknown,
  isMessage: (value: unknown) => boolean,
  path = '',
  depth = 0,
): MessageList[] {
  if (depth > DEPTH) return [];
  if (Array.isArray(value)) {
    if (value.some(isMessage)) return [listAt(value, path)];
    return value.flatMap((item, index) => messageListsIn(item, isMessage, `${path}[${index}]`, depth + 1));
  }
  if (!isJsonObject(value)) return [];
  const lists: MessageList[] = [];
  const replies: MessageList[] = [];
  for (const [key, field] of Object.entries(value)) {
    const inner = path ? `${path}.${key}` : key;
    const found =
      REPLY.test(key) && isMessage(field)
        ? [[{ path: inner, value: field }]]
        : messageListsIn(field, isMessage, inner, depth + 1);
    for (const list of found) (REPLY.test(key) ? replies : lists).push(list);
  }
  return lists.length === 1 && replies.length === 1
    ? [joined(lists[0] ?? [], replies[0] ?? [])]
    : [...lists, ...replies];
}

/** A graph's output often repeats its input before the reply. */
function joined(request: MessageList, reply: MessageList): MessageList {
  const repeats = request.every(({ value }, index) => JSON.stringify(value) === JSON.stringify(reply[index]?.value));
  return repeats ? reply : [...request, ...reply];
}
