import { type ErrorCode, HearsayError } from '../protocol/errors.ts';

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof HearsayError && codes.includes(error.code);
}
