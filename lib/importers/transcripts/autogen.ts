// AutoGen 0.4 and later: AgentChat's messages and events, and the core's messages to a model.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { briefedPlanOf } from '../magentic-one/plan-entry.ts';
import { listIn, objectIn, textIn } from '../traces/fields.ts';
import type { Dialect } from './chat-importer.ts';
import { callOf, resultOf, textOf } from './content.ts';
import { listAt, type MessageList, messageListsIn } from './message-lists.ts';
import { type Deed, isHuman } from './transcript.ts';

const isMessage = (value: unknown): boolean => {
  const { type, source, content, role } = objectIn(value);
  if (type === 'FunctionExecutionResultMessage' || type === 'SystemMessage') return content !== undefined;
  const isTyped = /(?:Message|Event)(?:\[|$)/.test(textIn(type) ?? '');
  return typeof source === 'string' && (isTyped || (role === undefined && content !== undefined));
};

/** A picture is `{data}`, in base64. */
const withoutPictures = (item: unknown): unknown =>
  isJsonObject(item) && Object.keys(item).join() === 'data' ? '[image]' : item;

function deedsOf(message: JsonObject): Deed[] {
  const { content = message.result } = message;
  const type = textIn(message.type) ?? '';
  const items = listIn(content);
  if (type === 'SystemMessage') return [{ kind: 'instructions', text: textOf(content) }];
  // The message that follows the chunks has all their text.
  if (type === 'ModelClientStreamingChunkEvent' || type === 'UserInputRequestedEvent') return [];
  if (items.some((item) => 'call_id' in objectIn(item))) return items.map(resultOf);
  const thought = textIn(message.thought);
  const thoughts: Deed[] = thought ? [{ kind: 'thought', text: thought }] : [];
  if (items.some((item) => 'arguments' in objectIn(item))) return [...thoughts, ...items.map(callOf)];
  const text = textOf(items.length > 0 ? items.map(withoutPictures) : content);
  if (type.endsWith('Event'))
    return [{ kind: 'thought', text: type === 'SelectSpeakerEvent' ? `Next speaker: ${text}` : text }];
  return [...thoughts, { kind: 'message', text, to: textIn(message.target), plan: briefedPlanOf(text) }];
}

/** The manager's thread is the team's conversation. Each agent's own context only repeats its share of it. */
function listsIn(document: JsonObject): MessageList[] | undefined {
  if (!isJsonObject(document.agent_states)) return undefined;
  const threads = Object.entries(document.agent_states).flatMap(([name, state]) => {
    const thread = listIn(objectIn(state).message_thread);
    return thread.length > 0 ? [listAt(thread, `agent_states.${name}.message_thread`)] : [];
  });
  return threads.length > 0 ? threads : messageListsIn(document, isMessage);
}

export const autogen: Dialect = {
  format: 'autogen',
  description: 'AutoGen team states and messages',
  isMessage,
  isOwn: (messages) => messages.some(({ source }) => source),
  listsIn,
  read(message) {
    const by = textIn(message.source);
    return { by, role: isHuman(by) ? 'user' : undefined, deeds: deedsOf(message) };
  },
};
