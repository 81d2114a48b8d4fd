// How a sending agent states a claim: as the arguments of a tool, or as its structured reply.
import { inspect } from 'node:util';
import { z } from 'zod';
import { askSchema, claimSchema } from '../protocol/events.ts';
import { evidenceSchema, isJsonObject } from '../protocol/fields.ts';
import type { Message } from './options.ts';

/** For any model that writes a claim. A claim has no "not", so each kind means one thing. */
export const CLAIM_GUIDE =
  'The subject is the id of a step, or the name of a tool or resource. The kinds: step_done, that step is finished; resource_unavailable, that resource is down; policy_changed, the rule for that step has changed; tool_result, that tool ran and failed; fact, anything else.';

const envelopeSchema = z.object({
  text: z.string().describe('The message, in plain words.'),
  claim: claimSchema
    .optional()
    .describe(`What you state as fact, if the receiver should act on it. It will be checked. ${CLAIM_GUIDE}`),
  ask: askSchema.optional().describe('The one plan change or tool call that you ask for, if any.'),
  evidence: z.array(evidenceSchema).max(20).optional().describe('Where the claim can be checked.'),
});

/** The part of a message that its sender writes. Who sent it, and its trust, are never the sender's to say. */
export type Envelope = Pick<Message, 'text' | 'claim' | 'ask' | 'evidence'>;

/** Give this tool to a sending agent, and pass its arguments through `readEnvelope`. */
export const messageTool = {
  name: 'send_message',
  description: 'Send a message to another agent. Add a claim for anything that should change its plan or make it act.',
  schema: envelopeSchema,
  parameters: z.toJSONSchema(envelopeSchema, { io: 'input' }),
} as const;

/** Models in strict mode write null for what they leave out. Any other field would be lost, so such an object is plain text. */
function asEnvelope(value: unknown): Envelope | undefined {
  if (!isJsonObject(value)) return undefined;
  return envelopeSchema
    .strict()
    .safeParse(Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null))).data;
}

/** The value that the text spells as JSON, or else the text. */
export function parseOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function asText(reply: unknown): string {
  try {
    return typeof reply === 'string' ? reply : (JSON.stringify(reply) ?? '');
  } catch {
    return inspect(reply);
  }
}

/** Reads whatever a peer answered. What is not a well-formed envelope is plain text, which gives no grounds. */
export function readEnvelope(reply: unknown): Envelope {
  return asEnvelope(typeof reply === 'string' ? parseOrText(reply) : reply) ?? { text: asText(reply) };
}
