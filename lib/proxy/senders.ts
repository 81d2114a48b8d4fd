import { hash } from 'node:crypto';
import { z } from 'zod';
import { registrationSchema } from '../protocol/access.ts';
import { parseInput } from '../protocol/errors.ts';
import { nameSchema } from '../protocol/fields.ts';
import { ANONYMOUS, type ReceiverOptions } from '../sdk/adapters/a2a/admit.ts';

export type Senders = Required<Pick<ReceiverOptions, 'signers'>> & {
  names: string[];
  /** The sender whose bearer token an Authorization header holds. */
  identify(authorization: string | undefined): string | undefined;
};

const senderSchema = z
  .strictObject({
    token: z
      .string()
      .regex(/^[!-~]{16,}$/, 'must be at least 16 ASCII characters, with no spaces')
      .optional(),
    publicKey: registrationSchema.shape.publicKey,
  })
  .refine(({ token, publicKey }) => token ?? publicKey, 'needs a token or a publicKey');

/** Tokens are looked up by their hash, so the time that it takes tells nothing of them. */
const hashOf = (token: string): string => hash('sha256', token);

/** `receiver` is the guarded agent. It is the planner, who has no cap, so no sender may take its name. */
export function readSenders(configuration: unknown, receiver: string): Senders {
  const senders = Object.entries(parseInput(z.record(nameSchema, senderSchema), configuration));
  const byToken = new Map<string, string>();
  for (const [name, { token }] of senders) {
    if (name === ANONYMOUS || name === receiver) throw new Error(`A sender cannot be named "${name}".`);
    if (token && byToken.has(hashOf(token))) throw new Error(`"${name}" has the same token as another sender.`);
    if (token) byToken.set(hashOf(token), name);
  }
  return {
    names: senders.map(([name]) => name).sort(),
    signers: Object.fromEntries(senders.flatMap(([name, { publicKey }]) => (publicKey ? [[name, publicKey]] : []))),
    identify: (authorization = '') => byToken.get(hashOf(/^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '')),
  };
}
