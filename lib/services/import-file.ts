import { readImport } from '../importers/read-file.ts';
import { HearsayError } from '../protocol/errors.ts';
import type { Caller } from './caller.ts';
import { type Observed, observe } from './observe.ts';
import type { Services } from './services.ts';

/** Stores a file's events as observed tasks. It is an error only if the file gives no event that can be kept. */
export async function importFile(
  services: Services,
  caller: Caller,
  file: Buffer,
): Promise<Observed & { format: string }> {
  const { format, events } = readImport(file);
  const observed = await observe(services, caller, events);
  if (observed.tasks.length > 0) return { format, ...observed };
  const [first] = observed.errors;
  if (!first) throw new HearsayError('invalid_input', 'The file holds no events.');
  throw new HearsayError(first.code, `No event in the file could be stored. The first: ${first.message}`, first.path);
}
