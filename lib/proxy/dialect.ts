// A2A's three spellings of a message. The agent and the peer are each written to in the one that the peer used.
import { isJsonObject, type JsonObject } from '../protocol/fields.ts';
import type { RefusedTask } from '../sdk/adapters/a2a/admit.ts';
import type { Call } from './call.ts';
import type { Send } from './operations.ts';

export type Dialect = '1.0' | '0.3' | '0.3-protobuf';

export function dialectOf({ rpc }: Call, { content, role }: Send['message']): Dialect {
  if (rpc) return rpc.method.includes('/') ? '0.3' : '1.0';
  if (content) return '0.3-protobuf';
  return role === 'user' || role === 'agent' ? '0.3' : '1.0';
}

export function readParts({ parts, content = [] }: Send['message']): JsonObject[] {
  return parts ?? content.map((part) => (isJsonObject(part.data) ? { ...part, data: part.data.data } : part));
}

/** `message` is in 1.0's spelling, but for the attachments that `readParts` gave. */
export function writeMessage(dialect: Dialect, message: JsonObject & { parts: JsonObject[] }): JsonObject {
  if (dialect === '1.0') return message;
  const { parts, ...rest } = message;
  if (dialect === '0.3-protobuf') {
    const content = parts.map((part) => ('data' in part ? { ...part, data: { data: part.data } } : part));
    return { ...rest, referenceTaskIds: undefined, content };
  }
  return {
    ...rest,
    kind: 'message',
    role: message.role === 'ROLE_USER' ? 'user' : 'agent',
    parts: parts.map((part) => ('text' in part ? { kind: 'text', ...part } : part)),
  };
}

export function writeTask(dialect: Dialect, { status, ...ids }: RefusedTask): JsonObject {
  const message = writeMessage(dialect, status.message);
  if (dialect === '1.0') return { ...ids, status: { ...status, message } };
  if (dialect === '0.3-protobuf')
    return { ...ids, status: { ...status, state: status.state.replace('CANCELED', 'CANCELLED'), message } };
  const state = status.state.replace('TASK_STATE_', '').replace('_', '-').toLowerCase();
  return { kind: 'task', ...ids, status: { ...status, state, message } };
}

/** The answer to a message, and then the event that ends a stream. */
export function writeResults(dialect: Dialect, refused: RefusedTask): [JsonObject, JsonObject] {
  const task = writeTask(dialect, refused);
  const update = { taskId: refused.id, contextId: refused.contextId, status: task.status };
  if (dialect === '0.3') return [task, { kind: 'status-update', ...update, final: true }];
  return [{ task }, { statusUpdate: dialect === '1.0' ? update : { ...update, final: true } }];
}
