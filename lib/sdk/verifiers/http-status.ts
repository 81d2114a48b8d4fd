import type { Verifier } from '../options.ts';
import { get, type HttpSource, urlFor } from './http-source.ts';
import { findingOf, type Scope, scoped } from './scope.ts';

/** `refused` is a host that turned the connection down. A time-out, or a failure of DNS or TLS, may be our own. */
type Status = number | 'refused';

export type HttpStatusOptions = Scope &
  HttpSource & {
    confirms: readonly Status[];
    /** By default, 200 and 204 for an outage, and otherwise 404 and 410. Any other answer is inconclusive. */
    refutes?: readonly Status[];
  };

async function statusOf(answer: Promise<Response>): Promise<Status> {
  try {
    const { status, body } = await answer;
    await body?.cancel();
    return status;
  } catch (error) {
    if (((error as Error).cause as NodeJS.ErrnoException | undefined)?.code === 'ECONNREFUSED') return 'refused';
    throw error;
  }
}

/** Confirms if the URL answers with one of the statuses in `confirms`. */
export function httpStatus(options: HttpStatusOptions): Verifier {
  const { kind, path, confirms, refutes = kind === 'resource_unavailable' ? [200, 204] : [404, 410] } = options;
  if (path && confirms.some((status) => status !== 'refused' && status >= 300 && status < 500))
    throw new Error('With `path`, a 3xx or 4xx status cannot confirm: a peer could name anything that does not exist.');
  return scoped(options, async (check) => {
    const status = await statusOf(get(options, check));
    const isKnown = confirms.includes(status) || refutes.includes(status);
    return findingOf(isKnown ? confirms.includes(status) : undefined, urlFor(options, check.claim), { status });
  });
}
