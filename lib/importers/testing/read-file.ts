import type { SentEvent } from '../../protocol/events.ts';
import type { ImportOptions } from '../../protocol/imports.ts';
import { parseEvent } from '../../protocol/parse-event.ts';
import type { Span } from '../../protocol/span.ts';
import type { Piece } from '../importer.ts';
import { readImport } from '../read-file.ts';

export type Read = {
  format: string;
  pieces: Piece[];
  events: SentEvent[];
  spans: Span[];
  skipped: string[];
  notes: string[];
};

export async function* inChunks(bytes: Buffer, size: number): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

/** Reads a whole file: text, bytes, or a value to save as JSON. An event that is not valid is among the skipped. */
export async function readFile(file: unknown, options?: ImportOptions, chunkBytes = 64 * 1024): Promise<Read> {
  const bytes =
    file instanceof Uint8Array
      ? Buffer.from(file)
      : Buffer.from(typeof file === 'string' ? file : JSON.stringify(file));
  const { format, pieces } = await readImport(inChunks(bytes, chunkBytes), options);
  const read: Read = { format, pieces: [], events: [], spans: [], skipped: [], notes: [] };
  for await (const piece of pieces) {
    read.pieces.push(piece);
    if ('span' in piece) read.spans.push(piece.span);
    else if ('note' in piece) read.notes.push(piece.note);
    else if ('reason' in piece) read.skipped.push(`${piece.where}: ${piece.reason}`);
    else {
      try {
        read.events.push(parseEvent(Buffer.from(piece.event), 'observed').event);
      } catch (error) {
        read.skipped.push(`${piece.where}: ${(error as Error).message}`);
      }
    }
  }
  return read;
}

/** Each event but the task's on a line, to compare with the file. */
export function timelineOf({ events }: Read): string[] {
  return events.flatMap((event) => {
    if (event.type === 'message') return `${event.from} > ${event.to}: ${event.text}`;
    if (event.type === 'tool_call') return `${event.by} calls ${event.tool} ${JSON.stringify(event.args)}`;
    if (event.type === 'tool_result')
      return `${event.by} ${event.ok ? 'gets' : 'fails'}: ${JSON.stringify(event.output)}`;
    if (event.type !== 'plan') return [];
    return `${event.by} plans: ${event.steps?.map(({ title, status = 'pending' }) => `${title} (${status})`).join('; ')}`;
  });
}
