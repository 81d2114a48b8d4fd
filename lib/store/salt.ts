import { hash, randomFillSync } from 'node:crypto';
import type { LoggedEvent } from './log.ts';

const SALT_BYTES = 16;
/** Asking for random bytes costs as much for one salt as for hundreds. */
const SALTS_A_DRAW = 256;

let salts: Buffer = Buffer.alloc(0);
let salted: Buffer = Buffer.alloc(0);

function nextSalt(): Buffer {
  if (salts.length === 0) salts = randomFillSync(Buffer.allocUnsafe(SALT_BYTES * SALTS_A_DRAW));
  const salt = salts.subarray(0, SALT_BYTES);
  salts = salts.subarray(SALT_BYTES);
  return salt;
}

export function withSaltedHash(logged: LoggedEvent): { logged: LoggedEvent; salt: Buffer; hash: Buffer } {
  const [salt, length] = [nextSalt(), SALT_BYTES + logged.body.length];
  if (salted.length < length) salted = Buffer.allocUnsafe(2 * length);
  salted.set(salt);
  salted.set(logged.body, SALT_BYTES);
  // As text and back, the digest lands in the shared pool and needs no memory of its own.
  return { logged, salt, hash: Buffer.from(hash('sha256', salted.subarray(0, length), 'binary'), 'binary') };
}
