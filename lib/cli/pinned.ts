// Reads the key and the checkpoint that an auditor has kept, however they were saved.
import { existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Checkpoint, parseCheckpoint, VerifierKey } from '../proof/checkpoint.ts';
import { HearsayError } from '../protocol/errors.ts';
import { readChunks } from './files.ts';

/** The file's text or, if it is the JSON that the API or a webhook gave, that field of it. */
async function readPinned<Value>(file: string, field: string, parse: (text: string) => Value): Promise<Value> {
  const text = new TextDecoder()
    .decode(await buffer(readChunks(file)))
    .replaceAll('\r\n', '\n')
    .trim();
  try {
    const json = text.startsWith('{') ? JSON.parse(text) : undefined;
    return parse(json ? String(json[field] ?? json.data?.[field]).trim() : text);
  } catch (error) {
    throw new HearsayError('invalid_input', `${file}: ${(error as Error).message}`);
  }
}

export function readCheckpointFile(file: string): Promise<Checkpoint> {
  return readPinned(file, 'checkpoint', (note) => parseCheckpoint(`${note}\n`));
}

/** The key itself, or a file that holds it. */
export async function readKey(keyOrFile: string): Promise<VerifierKey> {
  const isKey = keyOrFile.includes('+') && !existsSync(keyOrFile);
  return isKey ? VerifierKey.parse(keyOrFile.trim()) : readPinned(keyOrFile, 'key', VerifierKey.parse);
}
