import { HearsayError } from '../../protocol/errors.ts';
import type { BulkAnswer, BulkInput } from '../../protocol/queue.ts';
import type { Caller } from '../caller.ts';
import { review } from '../review.ts';
import type { Services } from '../services.ts';
import { assign, unassign } from './assignments.ts';

type Result = BulkAnswer['results'][number];

async function actOn(
  services: Services,
  caller: Caller,
  input: BulkInput,
  { id, revision }: BulkInput['requests'][number],
): Promise<Result> {
  if (input.action === 'assign') await assign(services, caller, id, input.takeOver);
  else if (input.action === 'unassign') await unassign(services, caller, id);
  else {
    const { action, reason, evidence, takeOver } = input;
    const { request } = await review(services, caller, id, action, { reason, evidence, takeOver, revision });
    return { id, request };
  }
  return { id };
}

/** Each request is a transaction of its own, so one that is refused costs only itself. */
export async function actInBulk(services: Services, caller: Caller, input: BulkInput): Promise<BulkAnswer> {
  const toProblem = (error: unknown): Result['error'] => {
    if (error instanceof HearsayError) return error.problem;
    services.report('An action in bulk failed', error);
    return { code: 'internal', message: 'The server failed. Read the request to see how it stands.' };
  };
  const results: Result[] = [];
  for (const request of input.requests) {
    const failed = (error: unknown): Result => ({ id: request.id, error: toProblem(error) });
    results.push(await actOn(services, caller, input, request).catch(failed));
  }
  return { results };
}
