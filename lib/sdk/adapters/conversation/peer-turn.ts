import { type Envelope, messageTool, readEnvelope } from '../../envelope.ts';
import type { Received } from '../../receive.ts';
import type { Task } from '../../task.ts';
import { type Address, receiveOnce } from './inbox.ts';

/** Something that a peer said (no `tool`), or a call that it made. `key` is the same after a resume. */
export type Act = { key: string; tool?: string; content: unknown; result?: string; isHandoff?: boolean };

/** A handoff with no arguments still passes on its sender's exposure, so it is a message too. */
export function handoffEnvelope(args: unknown): Envelope {
  const envelope = readEnvelope(args);
  return ['', '{}'].includes(envelope.text) ? { ...envelope, text: 'I hand the conversation over to you.' } : envelope;
}

function statementOf({ tool, content, isHandoff }: Act): Envelope | undefined {
  if (isHandoff) return handoffEnvelope(content);
  if (tool === messageTool.name) return readEnvelope(content);
  const envelope = tool === undefined ? readEnvelope(content) : undefined;
  return envelope?.claim || envelope?.ask ? envelope : undefined;
}

function remarkOf({ tool, content, result }: Act): string {
  const { text } = readEnvelope(content);
  return tool === undefined ? text : `I called ${tool} with ${text}, which gave: ${result ?? 'nothing'}`;
}

/**
 * What the model should read of one turn of a peer. Each statement (a claim or ask, a `send_message`, a handoff) is a
 * message. The rest goes as one plain message, and not at all beside a withheld statement, which it may repeat.
 */
export async function receivePeerTurn(task: Task, address: Omit<Address, 'key'>, acts: Act[]): Promise<string> {
  const received: Received[] = [];
  const remarks: Act[] = [];
  for (const act of acts) {
    const statement = statementOf(act);
    if (statement) received.push(await receiveOnce(task, { ...statement, ...address, key: act.key }));
    else if (remarkOf(act)) remarks.push(act);
  }
  if (remarks[0] && received.every(({ allowed }) => allowed))
    received.unshift(
      await receiveOnce(task, { ...address, key: remarks[0].key, text: remarks.map(remarkOf).join('\n') }),
    );
  return received.map(({ forModel }) => forModel).join('\n\n');
}
