// Holds a delivered message until its claim has been checked.
import { randomUUID } from 'node:crypto';
import type { Claim } from '../protocol/events.ts';
import type { Channel } from './channel.ts';
import type { Finding, Message } from './options.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import type { Verification } from './present.ts';
import { recordable } from './recordable.ts';

/** `outcome` is the guard's answer to the verification, where there was one. */
export type Verified = { verification: Verification; claim?: Claim; outcome?: Outcome };

/** The source of the finding that a verifier failed. It is nobody's to control. */
const FAILED_VERIFIER = 'hearsay:verifier-failed';

async function withinTime<Result>(
  { options }: Channel,
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  const { verifyTimeoutMs = 10_000 } = options;
  const done = new AbortController();
  // Raced as well as signalled, since `work` may ignore the signal.
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new Error(`A check gave no answer within ${verifyTimeoutMs} ms.`)),
      verifyTimeoutMs,
    );
  });
  try {
    return await Promise.race([timeUp, work(done.signal)]);
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}

/** A failed reading leaves the message what it was: a peer's word, which gives no grounds. */
async function extractClaim(channel: Channel, message: Message): Promise<Claim | undefined> {
  const { extractor, planner } = channel.options;
  // The planner's words are instructions, and "see if the mirror is down" is not to be refuted.
  if (!extractor || message.from === planner) return undefined;
  try {
    return await withinTime(channel, (signal) => extractor({ message, task: channel.reader, signal }));
  } catch (error) {
    channel.connection.onError(error);
    return undefined;
  }
}

async function earlierSettlement(
  { connection, id: task }: Channel,
  { id, claim }: Message,
): Promise<Verified | undefined> {
  const settlement = (await connection.backend.readEvent(task, id))?.settlement;
  if (!settlement) return undefined;
  const { event, decision } = (await connection.backend.readEvent(task, settlement.id)) ?? {};
  if (!decision) throw new Error(`The guard has settled the message ${id}, but has no decision on that.`);
  const read = event?.type === 'verification' ? event.claim : undefined;
  return { verification: settlement.outcome, claim: claim ?? read, outcome: outcomeOf(decision) };
}

/** Throws if the guard cannot be asked. `repeated` is a message that was sent before, and so may be settled already. */
export async function verify(channel: Channel, message: Message, repeated: boolean): Promise<Verified> {
  const earlier = repeated && (await earlierSettlement(channel, message));
  if (earlier) return earlier;
  const claim = message.claim ?? (await extractClaim(channel, message));
  if (!claim) return { verification: 'none' };

  for (const verifier of channel.options.verifiers ?? []) {
    const start = performance.now();
    const finding = await withinTime(channel, (signal) =>
      verifier({ claim, message, task: channel.reader, signal }),
    ).catch((error): Finding => {
      channel.connection.onError(error);
      return { outcome: 'inconclusive', source: FAILED_VERIFIER, observed: String(error) };
    });
    if (!finding) continue;
    const { value, omitted } = recordable(finding.observed);
    const outcome = await channel.submit({
      type: 'verification',
      id: `verification-${randomUUID()}`,
      task: channel.id,
      message: message.id,
      by: message.to,
      outcome: finding.outcome,
      source: finding.source,
      observed: omitted ?? value,
      durationMs: Math.round((performance.now() - start) * 100) / 100,
      claim: message.claim ? undefined : claim,
    });
    if (outcome.reason === 'not_independent') continue;
    if (outcome.reason === 'message_not_open')
      return (await earlierSettlement(channel, message)) ?? { verification: 'refused', outcome };
    return { verification: outcome.allowed ? finding.outcome : 'refused', claim, outcome };
  }
  return { verification: message.claim ? 'pending' : 'none' };
}
