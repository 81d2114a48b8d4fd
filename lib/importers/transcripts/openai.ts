// Chat Completions messages, Responses items and Anthropic's messages, which differ mainly in their blocks.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { listIn, objectIn, textIn } from '../traces/fields.ts';
import type { Dialect } from './chat-importer.ts';
import { callOf, deedsOfBlock, deedsOfContent, resultOf, textOf } from './content.ts';
import type { Deed } from './transcript.ts';

const USER = /^(?:user|human)$/;
const UNNAMED = /^(?:user|human|assistant|ai|model|system|developer|tool|function)$/;
const BODIES = ['content', 'tool_calls', 'function_call', 'tool_responses'];

/** What frameworks put in the user's role, though a tool or an agent wrote it. */
const RELAYED = /^(?:Observation:|For context:|<(?:task-notification|teammate-message|tool_response)\b)/;
/** Claude Code's marks for a prompt to a sub-agent, and for a model's summary of the session. */
const RELAY_FLAGS = ['isSidechain', 'isCompactSummary'];

/** A completion's choice, and a line of a session log, wrap the message. */
const unwrap = (value: JsonObject): JsonObject =>
  value.role === undefined && isJsonObject(value.message) ? value.message : value;

function deedsOf(message: JsonObject, role: string): Deed[] {
  const content = message.content ?? message.parts ?? message.refusal;
  if (role === 'system' || role === 'developer') return [{ kind: 'instructions', text: textOf(content) }];
  const responses = listIn(message.tool_responses).map(resultOf);
  if (role === 'tool' || role === 'function') {
    const blocks = listIn(content).flatMap((block) => deedsOfBlock(block) ?? []);
    return responses.length > 0 ? responses : blocks.length > 0 ? blocks : [resultOf(message)];
  }
  const thought = textIn(message.reasoning_content ?? message.reasoning);
  const calls = [
    ...listIn(message.tool_calls),
    ...(isJsonObject(message.function_call) ? [message.function_call] : []),
  ];
  // LangChain lists a call both among the blocks and beside them.
  const said = deedsOfContent(content).filter(({ kind }) => kind !== 'call' || calls.length === 0);
  const deeds: Deed[] = [
    ...(thought ? [{ kind: 'thought', text: thought } as const] : []),
    ...said,
    ...calls.map(callOf),
    ...responses,
  ];
  return deeds.length > 0 ? deeds : [{ kind: 'message', text: '' }];
}

export const openai: Dialect = {
  format: 'chat-messages',
  description: 'OpenAI and Anthropic message lists',
  isMessage(value) {
    const message = unwrap(value);
    if (typeof message.role === 'string')
      return (
        BODIES.some((field) => field in message) ||
        (Array.isArray(message.parts) && /^(?:user|model|assistant|system)$/.test(message.role))
      );
    return /_call(?:_output|_result)?$|^reasoning$/.test(textIn(message.type) ?? '');
  },
  read(value) {
    const message = unwrap(value);
    const role = textIn(message.role)?.toLowerCase();
    if (!role) return { deeds: deedsOfBlock(message) ?? [] };
    const deeds = deedsOf(message, role);
    // A tool's message has the tool's name, and a role that no API has is an agent's name.
    const name = /^(?:tool|function)$/.test(role)
      ? undefined
      : textIn(message.name ?? message.sender ?? objectIn(message.agent).name);
    const isUser = USER.test(role) && deeds.some(({ kind }) => kind === 'message');
    const isRelayed =
      RELAY_FLAGS.some((flag) => value[flag] === true) ||
      deeds.some((deed) => deed.kind === 'message' && RELAYED.test(deed.text));
    return {
      trust: isUser && isRelayed ? 'peer' : undefined,
      by: name ?? (UNNAMED.test(role) ? undefined : textIn(message.role)),
      role: isUser ? 'user' : undefined,
      deeds,
    };
  },
};
