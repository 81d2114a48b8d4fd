import { HearsayError } from '../protocol/errors.ts';

/** The record, or a copy of it, is not what was committed to. The message says where and how. */
export class Breach extends HearsayError {
  constructor(message: string) {
    super('integrity_breach', message);
  }
}
