// The things that A2A 0.3 and 1.0 send, out of whatever wraps them.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { listIn, objectIn, textIn } from '../traces/fields.ts';

type Address = { taskId?: string; contextId?: string; isRequest?: boolean };

/** A message or an artifact. A `status` is a task's state where the file has no words for it. */
export type Said = Address & {
  kind: 'message' | 'artifact' | 'status';
  isClient: boolean;
  id?: string;
  parts: JsonObject[];
  metadata?: JsonObject;
  /** It goes on with the artifact of the same id. */
  append?: boolean;
};

const WRAPPERS = [
  'params',
  'result',
  'request',
  'response',
  'message',
  'msg',
  'task',
  'tasks',
  'messages',
  'statusUpdate',
  'status_update',
  'artifactUpdate',
  'artifact_update',
];
const STATE =
  /^(?:TASK_STATE_|(?:submitted|working|input[-_]required|completed|cancell?ed|failed|rejected|auth[-_]required|unknown)$)/i;
const FAILURE = /failed|rejected|cancel|required/;

/** Python's SDK dumps its models in snake case unless it is asked not to. */
const idIn = (object: JsonObject, name: string): string | undefined =>
  textIn(object[`${name}Id`] ?? object[`${name}_id`]);

function addressIn(object: JsonObject, outer: Address): Address {
  return { taskId: idIn(object, 'task') ?? outer.taskId, contextId: idIn(object, 'context') ?? outer.contextId };
}

/** Protobuf's JSON for 0.3 calls a message's parts its `content`. */
function partsIn(object: JsonObject): JsonObject[] | undefined {
  const parts = object.parts ?? (idIn(object, 'message') && object.content);
  return Array.isArray(parts) ? parts.map((part) => (isJsonObject(part) ? part : { text: part })) : undefined;
}

/** Only an agent answers, so a message without a role is the agent's unless it is in a request. */
function messageIn(value: unknown, outer: Address): Said[] {
  const message = objectIn(value);
  const [parts, role] = [
    partsIn(message),
    /^(?:ROLE_)?(user|agent)$/i.exec(textIn(message.role) ?? (outer.isRequest ? 'user' : 'agent'))?.[1],
  ];
  if (!parts || !role) return [];
  const isClient = role.toLowerCase() === 'user';
  return [
    {
      kind: 'message',
      ...addressIn(message, outer),
      isClient,
      id: idIn(message, 'message'),
      parts,
      metadata: objectIn(message.metadata),
    },
  ];
}

function artifactIn(value: unknown, address: Address, append?: boolean): Said[] {
  const artifact = objectIn(value);
  const { name, description } = artifact;
  const metadata = {
    ...objectIn(artifact.metadata),
    ...(textIn(name) && { name }),
    ...(textIn(description) && { description }),
  };
  const parts = partsIn(artifact);
  return parts
    ? [{ kind: 'artifact', ...address, isClient: false, id: idIn(artifact, 'artifact'), parts, metadata, append }]
    : [];
}

function taskIn(task: JsonObject, state: string, outer: Address): Said[] {
  const address = addressIn(task, { ...outer, taskId: textIn(task.id) });
  const status = objectIn(task.status);
  const said = [
    ...listIn(task.history).flatMap((message) => messageIn(message, address)),
    ...listIn(task.artifacts).flatMap((artifact) => artifactIn(artifact, address)),
  ];
  // `update`, like `msg` above, is the field's own name in 0.3's protobuf, which a dump may keep.
  const last = messageIn(status.message ?? status.update, address);
  const words = state.replace('TASK_STATE_', '').toLowerCase().replace(/[-_]/, ' ');
  if (last.length > 0 || (said.length > 0 && !FAILURE.test(words))) return [...said, ...last];
  const text = `Task ${address.taskId ?? ''}: ${words}${textIn(status.timestamp) ? `, at ${status.timestamp}` : ''}.`;
  return [...said, { kind: 'status', ...address, isClient: false, parts: [{ text }] }];
}

export function saidIn(value: unknown, outer: Address = {}): Said[] {
  if (Array.isArray(value)) return value.flatMap((item) => saidIn(item, outer));
  if (!isJsonObject(value)) return [];
  const address = addressIn(value, outer);
  const state = textIn(objectIn(value.status).state);
  if (state && (address.contextId || STATE.test(state))) return taskIn(value, state, outer);
  if (isJsonObject(value.artifact)) return artifactIn(value.artifact, address, value.append === true);
  if (idIn(value, 'artifact')) return artifactIn(value, address);
  if ('role' in value || (idIn(value, 'message') && 'parts' in value)) return messageIn(value, outer);
  return WRAPPERS.flatMap((field) =>
    saidIn(value[field], { ...address, isRequest: outer.isRequest || field === 'params' }),
  );
}
