import { hash, randomBytes } from 'node:crypto';

/** 256 random bits. The prefix lets a secret scanner, or a person, tell what it is. */
export function newToken(prefix: string): string {
  return `${prefix}_${randomBytes(32).toString('base64url')}`;
}

/** Only this is stored. A token cannot be guessed, so a fast hash is enough. */
export function hashToken(token: string): string {
  return hash('sha256', token);
}
