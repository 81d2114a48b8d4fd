import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { HearsayError, parseInput } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type DraftPolicy, draftPolicySchema } from '../../protocol/policy-views.ts';

/** `-` is standard input. Every failure names the file and the cause. */
export async function readPolicyFile(file: string): Promise<DraftPolicy> {
  try {
    const bytes = await buffer(file === '-' ? process.stdin : createReadStream(file, { end: LIMITS.eventBytes }));
    if (bytes.length > LIMITS.eventBytes) throw new Error(`It is larger than ${LIMITS.eventBytes / 2 ** 20} MiB.`);
    return parseInput(draftPolicySchema, parseJson(bytes));
  } catch (error) {
    throw new HearsayError('invalid_input', `${file} is not a policy: ${(error as Error).message}`);
  }
}
