import { HearsayError } from '../../protocol/errors.ts';
import type { Mode } from '../../protocol/events.ts';
import { canonicalJson, parseJson } from '../../protocol/json-value.ts';

/** Throws unless `body` is the stored event again. Key order and spacing may differ: a retry may be serialised anew. */
export function checkRetry(stored: Buffer, body: Buffer): void {
  if (stored.equals(body) || canonicalJson(parseJson(stored)) === canonicalJson(parseJson(body))) return;
  throw new HearsayError(
    'id_conflict',
    'The task already has an event with this id and other content. The first one stays.',
    'id',
  );
}

export function wrongMode(mode: Mode): HearsayError {
  const route = mode === 'guarded' ? '/api/v1/guard' : '/api/v1/events';
  return new HearsayError('wrong_mode', `The task is ${mode}, so its events go to ${route}.`, 'task');
}
