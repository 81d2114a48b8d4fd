import { explain } from '../guard/explain.ts';
import type { Trust } from '../protocol/trust.ts';
import { retryAfterReview } from './await-review.ts';
import type { Channel } from './channel.ts';
import type { Keyed, Message } from './options.ts';
import { type AfterReview, type Outcome, observedOutcome } from './outcome.ts';
import { presentDelivered, presentWithheld, type Verification } from './present.ts';
import { type Verified, verify } from './verify.ts';

/** `to` is the planner by default. Give `id` only for a message that already has one, such as a signed one. */
export type MessageInput = Omit<Message, 'type' | 'task' | 'id' | 'to'> & Keyed & { id?: string; to?: string };

/** `allowed` is whether the sender's text is in `forModel`. */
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
  const content = { ...input, to: input.to ?? channel.options.planner };
  return { ...content, type: 'message', task: channel.id, id: input.id ?? channel.idFor('message', key, content) };
}

async function check(channel: Channel, message: Message): Promise<Checked> {
  const outcome = await channel.submit(message);
  if (!outcome.allowed || outcome.reason === 'principal') return outcome;
  const { verification, claim, outcome: settled } = await verify(channel, message, !!outcome.decision?.duplicate);
  const checked = { ...outcome, verification, claim, request: settled?.request ?? outcome.request };
  if (verification === 'none') return checked;
  if (verification === 'pending')
    return channel.options.deliverPending ? checked : { ...checked, allowed: false, explanation: PENDING };
  const { reason, explanation } = settled ?? {
    reason: verification,
    explanation: explain({ verdict: 'allow', reason: verification }),
  };
  return { ...checked, allowed: verification === 'confirmed', reason, explanation };
}

/** Observing changes nothing for the agents: the text goes through as it is, whatever a verifier finds. */
async function observe(channel: Channel, message: Message, ownId: boolean): Promise<Checked> {
  await channel.send(message, { ownId });
  const checked = await channel.failingClosed(message.id, () => verify(channel, message, false));
  return { ...observedOutcome(message.id), verification: 'verification' in checked ? checked.verification : 'none' };
}

export async function receive(channel: Channel, input: MessageInput): Promise<Received> {
  const message = toMessage(channel, input);
  const checked: Checked = channel.guarded
    ? await channel.failingClosed(message.id, () => check(channel, message))
    : await observe(channel, message, input.id === undefined);
  const { verification = 'none', claim = message.claim, ...outcome } = checked;
  const heading = { from: message.from, trust: outcome.decision?.trust, verification };
  const presented = outcome.allowed
    ? presentDelivered(heading, { ...message, claim })
    : presentWithheld(heading, outcome.explanation);

  const received: Received = {
    ...outcome,
    trust: heading.trust,
    verification,
    forModel: channel.guarded ? presented : message.text,
    afterReview: retryAfterReview(
      channel,
      outcome,
      () => received,
      (review) => {
        // A reopening that names this message has judged it again already; and a signed one cannot take a new id.
        const keepsId = (review.action === 'reopen' && review.event === message.id) || message.signature !== undefined;
        return receive(channel, keepsId ? message : { ...input, id: undefined, key: review.id });
      },
    ),
  };
  return received;
}
