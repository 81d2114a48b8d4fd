// Passes an A2A message through the guard, for the adapter and the proxy alike.
import { isSignedBy } from '../../../guard/message/signature.ts';
import { type Content, EXTENSION_URI, eventToSign, readContent, withMetadata } from '../../../protocol/a2a-content.ts';
import type { JsonObject } from '../../../protocol/fields.ts';
import type { Message } from '../../options.ts';
import { type Outcome, refusalText } from '../../outcome.ts';
import type { MessageInput, Received } from '../../receive.ts';
import type { SigningKeys } from '../../sign.ts';
import type { Task } from '../../task.ts';

/** The one sender of every message whose sender is not known. */
export const ANONYMOUS = 'anonymous';

export type ReceiverOptions = {
  /** The receiving agent. `task.agent` by default. */
  agent?: string;
  /** Public keys by agent. A message that one of them has signed is from that agent. */
  signers?: Record<string, SigningKeys['publicKey']>;
  /** Also passes on a delivered message's data and file parts as they came, outside the quotation. */
  attachments?: boolean;
};

export type Arrival = Content & {
  /** From the receiver's own authentication or configuration. */
  sender?: string;
  /** The metadata of the request around the message. No signature covers it, so a signed message loses it. */
  requestMetadata?: JsonObject;
};

type RefusedState = `TASK_STATE_${'REJECTED' | 'INPUT_REQUIRED' | 'FAILED' | 'CANCELED'}`;

const REPLAYED = 'The message is withheld: it was delivered once already. Sign a new message, under a new id.';

/** The guard checks only the signatures of agents with a registered key, so a signature that names the sender is checked here. */
export function toMessageInput(task: Task, arrival: Arrival, options: ReceiverOptions): MessageInput {
  const { agent: to = task.agent, signers = {} } = options;
  const { envelope, from, signature } = readContent(arrival);
  if (from && signature) {
    const signed: Message = { ...eventToSign(arrival, envelope, { task: task.id, from, to }), signature };
    const key = Object.hasOwn(signers, from) ? signers[from] : undefined;
    if (key ? isSignedBy(signed, key) : from === arrival.sender) return signed;
  }
  return {
    ...envelope,
    text: withMetadata(envelope.text, arrival.requestMetadata),
    from: arrival.sender ?? ANONYMOUS,
    to,
    trust: arrival.sender === undefined ? 'peer' : undefined,
    meta: { a2aId: arrival.id, unprovenSender: from === arrival.sender ? undefined : from },
  };
}

/**
 * Sending a withheld message again is a retry, which counts for nothing. Sending a delivered one again would make the
 * agent act again, so it is judged and counted as a new message or, if it is signed, withheld.
 */
export async function admit(task: Task, arrival: Arrival, options: ReceiverOptions): Promise<Received> {
  const input = toMessageInput(task, arrival, options);
  const received = await task.receive(task.guarded ? { ...input, key: arrival.id } : input);
  if (!received.allowed || !received.decision?.duplicate) return received;
  if (!input.signature) return task.receive(input);
  return { ...received, allowed: false, reason: 'already_ran', explanation: REPLAYED, forModel: REPLAYED };
}

/** All that the receiving agent gets in place of the peer's parts and metadata. */
export function shownContent(
  { parts }: Content,
  { id, allowed, trust, verification, forModel }: Received,
  { attachments }: ReceiverOptions,
): Pick<Content, 'parts' | 'metadata'> & { extensions: string[] } {
  const attached = allowed && attachments ? parts.filter((part) => !('text' in part)) : [];
  return {
    parts: [{ text: forModel }, ...attached],
    extensions: [EXTENSION_URI],
    metadata: { [EXTENSION_URI]: { id, delivered: allowed, trust, verification } },
  };
}

function refusedState({ reason, request }: Outcome): RefusedState {
  if (reason === 'guard_failed' || reason === 'rule_failed') return 'TASK_STATE_FAILED';
  const isFinal = ['request_closed', 'untrusted_sender', 'quarantined', 'out_of_scope', 'erased'].includes(reason);
  return isFinal || request?.state === 'closed' ? 'TASK_STATE_REJECTED' : 'TASK_STATE_INPUT_REQUIRED';
}

export type RefusedTask = {
  id: string;
  contextId: string;
  status: { state: RefusedState; timestamp: string; message: JsonObject & Pick<Content, 'parts'> };
};

/** What the sender of a withheld message is answered, in the JSON of A2A 1.0. */
export function refusedTask(taskId: string, contextId: string, refused: Outcome): RefusedTask {
  const { id, reason, request } = refused;
  const message = {
    messageId: `${id}-refusal`,
    taskId,
    contextId,
    role: 'ROLE_AGENT',
    parts: [{ text: refusalText(refused) }],
    extensions: [EXTENSION_URI],
    metadata: { [EXTENSION_URI]: { id, delivered: false, reason, request } },
  };
  const status = { state: refusedState(refused), timestamp: new Date().toISOString(), message };
  return { id: taskId, contextId, status };
}
