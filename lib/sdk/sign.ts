import { createPrivateKey, generateKeyPairSync, type JsonWebKey, sign } from 'node:crypto';
import type { Registration } from '../protocol/access.ts';
import { canonicalJson } from '../protocol/json-value.ts';
import type { Message } from './options.ts';

export type SigningKeys = { publicKey: NonNullable<Registration['publicKey']>; privateKey: JsonWebKey };

const HEADER = Buffer.from('{"alg":"EdDSA"}').toString('base64url');

/** Register `publicKey` with the agent; `privateKey` stays with it. */
export function generateSigningKeys(): SigningKeys {
  const privateKey = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
  return { publicKey: { kty: 'OKP', crv: 'Ed25519', x: privateKey.x as string }, privateKey };
}

/** Signs the whole message, its id, task and receiver included, so that it cannot be changed or played elsewhere. */
export function signMessage({ signature: _, ...message }: Message, privateKey: JsonWebKey): Message {
  const payload = Buffer.from(canonicalJson(message)).toString('base64url');
  const proof = sign(null, Buffer.from(`${HEADER}.${payload}`), createPrivateKey({ key: privateKey, format: 'jwk' }));
  return { ...message, signature: `${HEADER}..${proof.toString('base64url')}` };
}
