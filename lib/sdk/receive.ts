import type { Trust } from '../protocol/trust.ts';
import { automaticWait, retryAfterReview } from './await-review.ts';
import type { Review } from './backend.ts';
import type { Channel } from './channel.ts';
import type { Keyed, Message } from './options.ts';
import { type AfterReview, type Outcome, observedOutcome } from './outcome.ts';
import { APPROVED, presentApproved, presentDelivered, presentWithheld, type Verification } from './present.ts';
import { type Verified, verify } from './verify.ts';

/** `to` is the handle's `agent` by default. Give `id` only for a message that already has one, such as a signed one. */
export type MessageInput = Omit<Message, 'type' | 'task' | 'id' | 'to'> & Keyed & { id?: string; to?: string };

/** `allowed` is whether `forModel` holds the sender's text or, after an approval, its ask. */
export type Received = Outcome & {
  trust?: Trust;
  verification: Verification;
  /** All that the receiving model should be given. In observed mode it is the text, untouched. */
  forModel: string;
  afterReview: AfterReview<Received>;
};

type Checked = Outcome & Partial<Pick<Verified, 'verification' | 'claim'>>;

const PENDING =
  'No verifier could check its claim, so it stays pending, where a reviewer can see it. Carry on without it.';

export function toMessage(channel: Channel, { key, ...input }: MessageInput): Message {
  const content = { ...input, to: input.to ?? channel.agent };
  return { ...content, type: 'message', task: channel.id, id: input.id ?? channel.idFor('message', key, content) };
}

async function check(channel: Channel, message: Message): Promise<Checked> {
  const outcome = await channel.submit(message);
  if (!outcome.allowed || outcome.reason === 'principal') return outcome;
  const { verification, claim, outcome: settled } = await verify(channel, message, !!outcome.decision?.duplicate);
  const checked = { ...outcome, verification, claim, request: settled?.request ?? outcome.request };
  if (!settled) {
    const isHeld = verification === 'pending' && !channel.options.deliverPending;
    return isHeld ? { ...checked, allowed: false, explanation: PENDING } : checked;
  }
  const { reason, explanation } = settled;
  return { ...checked, allowed: verification === 'confirmed', reason, explanation };
}

/** Observing changes nothing for the agents: the text goes through as it is, whatever a verifier finds. */
async function observe(channel: Channel, message: Message, ownId: boolean): Promise<Checked> {
  await channel.send(message, { ownId });
  const checked = await channel.failingClosed(message.id, () => verify(channel, message, false));
  return { ...observedOutcome(message.id), verification: 'verification' in checked ? checked.verification : 'none' };
}

/** `since` is the review that led to this try. */
async function pass(channel: Channel, input: MessageInput, since?: string): Promise<Received> {
  const message = toMessage(channel, input);
  const checked: Checked = channel.guarded
    ? await channel.failingClosed(message.id, () => check(channel, message))
    : await observe(channel, message, input.id === undefined);
  const { verification = 'none', claim = message.claim, ...outcome } = checked;
  const fromPlanner = message.from === channel.options.planner;
  const heading = { from: message.from, fromPlanner, trust: outcome.decision?.trust, verification };
  const presented = outcome.allowed
    ? presentDelivered(heading, { ...message, claim })
    : presentWithheld(heading, outcome.explanation, channel.options.agents);

  const retry = async (review: Review): Promise<Received> => {
    const isNamed = review.event === message.id;
    const isSigned = message.signature !== undefined;
    // Sent again, a claim would only be checked again, and the approval would go unheard. It covers the ask alone.
    if (review.action === 'approve' && isNamed && (verification !== 'none' || message.claim || isSigned)) {
      const forModel = presentApproved(heading, message);
      return { ...received, allowed: true, reason: 'approved', explanation: APPROVED, forModel };
    }
    // A reopening that names this message has judged it again already; and a signed one cannot take a new id.
    const keepsId = (review.action === 'reopen' && isNamed) || isSigned;
    return pass(
      channel,
      keepsId ? message : { ...input, id: undefined, key: review.id },
      keepsId ? review.id : undefined,
    );
  };
  // Sent again under its id, a message that has been settled meanwhile comes back with that outcome.
  const onceSettled = verification === 'pending' ? () => pass(channel, message, since) : undefined;
  const received: Received = {
    ...outcome,
    trust: heading.trust,
    verification,
    forModel: channel.guarded ? presented : message.text,
    afterReview: retryAfterReview(channel, outcome, { unchanged: () => received, retry, onceSettled, since }),
  };
  return received;
}

export async function receive(channel: Channel, input: MessageInput): Promise<Received> {
  const received = await pass(channel, input);
  const wait = automaticWait(channel, received);
  if (!wait || !received.request || channel.unreviewed.has(received.request.id)) return received;
  const reviewed = await received.afterReview(wait);
  if (reviewed === received) channel.unreviewed.add(received.request.id);
  return reviewed;
}
