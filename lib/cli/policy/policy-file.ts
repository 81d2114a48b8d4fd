import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { parseRecord } from '../../importers/file/parse-record.ts';
import { HearsayError, parseInput } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type DraftPolicy, draftPolicySchema } from '../../protocol/policy-views.ts';

/** `-` is standard input. Every failure names the file and the cause. */
export async function readPolicyFile(file: string): Promise<DraftPolicy> {
  try {
    const bytes = await buffer(file === '-' ? process.stdin : createReadStream(file, { end: LIMITS.eventBytes }));
    if (bytes.length > LIMITS.eventBytes) throw new Error(`It is larger than ${LIMITS.eventBytes / 2 ** 20} MiB.`);
    const parsed = parseRecord({ bytes, line: 1, where: 'line 1' });
    if ('reason' in parsed) throw new Error(parsed.reason);
    return parseInput(draftPolicySchema, parsed.value);
  } catch (error) {
    throw new HearsayError('invalid_input', `${file} is not a policy: ${(error as Error).message}`);
  }
}
