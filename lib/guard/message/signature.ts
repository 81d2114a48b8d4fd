import { verify } from 'node:crypto';
import type { Registration } from '../../protocol/access.ts';
import type { EventOf } from '../../protocol/events.ts';
import { canonicalJson, withRoundedIntegers } from '../../protocol/json-value.ts';

const DETACHED_JWS = /^([\w-]+)\.\.([\w-]{86})$/;

/** Checks a detached JWS over the message's RFC 8785 form without `signature`. Anything malformed is a bad signature. */
export function isSignedBy(
  { signature = '', ...signed }: EventOf<'message'>,
  key: NonNullable<Registration['publicKey']>,
): boolean {
  const [, header, proof] = DETACHED_JWS.exec(signature) ?? [];
  if (!header || !proof) return false;
  try {
    const { alg, b64 = true, crit = [] } = JSON.parse(Buffer.from(header, 'base64url').toString());
    if ((alg !== 'EdDSA' && alg !== 'Ed25519') || crit.some((name: string) => name !== 'b64')) return false;
    const canonical = canonicalJson(withRoundedIntegers(signed));
    const payload = b64 ? Buffer.from(canonical).toString('base64url') : canonical;
    return verify(null, Buffer.from(`${header}.${payload}`), { key, format: 'jwk' }, Buffer.from(proof, 'base64url'));
  } catch {
    return false;
  }
}
