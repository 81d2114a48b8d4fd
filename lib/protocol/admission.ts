// Why an event may be turned away before any rule sees it.
import { HearsayError } from './errors.ts';
import type { Mode } from './events.ts';
import { canonicalJson, parseJson } from './json-value.ts';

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

export function unknownTask(task: string): HearsayError {
  return new HearsayError(
    'unknown_task',
    `There is no task ${JSON.stringify(task)}. A guarded task starts with its task event.`,
    'task',
  );
}
