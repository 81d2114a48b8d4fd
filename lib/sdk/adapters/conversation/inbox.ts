// A model is given the whole conversation at every turn, and each message in it is to be judged once.
import { digestOf } from '../../../guard/digest.ts';
import type { MessageInput, Received } from '../../receive.ts';
import type { Task } from '../../task.ts';

/** `key` names the place in the conversation, the same after a resume. */
export type Address = { from: string; to: string; key: string };

const judged = new WeakMap<Task, Map<string, Received>>();

/** A reviewer, or a server that is back, can change these. */
function mayChange({ reason, verification }: Received): boolean {
  return verification === 'pending' || ['guard_failed', 'request_closed', 'request_pending'].includes(reason);
}

export async function receiveOnce(task: Task, message: MessageInput & Address): Promise<Received> {
  const known = judged.get(task) ?? new Map<string, Received>();
  judged.set(task, known);
  const digest = digestOf(message);
  const received = known.get(digest) ?? (await task.receive(message));
  if (!mayChange(received)) known.set(digest, received);
  return received;
}

/**
 * Where the principal's turns may begin, given each message's text if it is in the user's role. That role also carries
 * what has passed the guard, which is not the principal's; and an earlier turn, recorded now, would pass for the last word.
 */
export function startOfUserTurns(userTexts: string[]): number {
  return userTexts.findLastIndex((text) => text.includes('[Hearsay] from: ')) + 1;
}

/** What the model should read in place of a user's turn, or undefined if it may read the turn as it is. */
export async function receiveUserTurn(task: Task, address: Address, text: string): Promise<string | undefined> {
  const received = await receiveOnce(task, { ...address, text });
  return !task.guarded || received.reason === 'principal' ? undefined : received.forModel;
}

/** Returns a function that keys what has no id by how often the same has come before. */
export function occurrenceKeys(): (content: unknown) => string {
  const counts = new Map<string, number>();
  return (content) => {
    const digest = digestOf(content);
    const count = (counts.get(digest) ?? 0) + 1;
    counts.set(digest, count);
    return `${digest}:${count}`;
  };
}
