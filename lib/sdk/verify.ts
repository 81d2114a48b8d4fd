// Holds a delivered message until its claim has been checked.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Claim } from '../protocol/events.ts';
import type { Channel } from './channel.ts';
import type { Finding, Message } from './options.ts';
import type { Outcome } from './outcome.ts';
import type { Verification } from './present.ts';

/** `outcome` is the guard's answer to the verification, where one was made just now. */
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
  const timeUp = sleep(verifyTimeoutMs, undefined, { signal: done.signal }).then(() => {
    throw new Error(`It gave no answer within ${verifyTimeoutMs} ms.`);
  });
  try {
    return await Promise.race([timeUp, work(done.signal)]);
  } finally {
    done.abort();
  }
}

/** A failed reading leaves the message what it was: a peer's word, which gives no grounds. */
async function extractClaim(channel: Channel, message: Message): Promise<Claim | undefined> {
  const { extractor } = channel.options;
  if (!extractor) return undefined;
  try {
    return await withinTime(channel, (signal) => extractor({ message, task: channel.reader, signal }));
  } catch (error) {
    channel.connection.onError(error as Error);
    return undefined;
  }
}

async function earlierSettlement({ connection, id: task }: Channel, { id }: Message): Promise<Verified | undefined> {
  const settlement = (await connection.backend.readEvent(task, id))?.settlement;
  return settlement && { verification: settlement.outcome };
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
    const outcome = await channel.submit({
      type: 'verification',
      id: `verification-${randomUUID()}`,
      task: channel.id,
      message: message.id,
      by: message.to,
      outcome: finding.outcome,
      source: finding.source,
      observed: finding.observed,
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
