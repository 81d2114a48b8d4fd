import { HearsayError } from '../../protocol/errors.ts';
import { isJsonObject } from '../../protocol/fields.ts';
import { parseRecord } from '../file/parse-record.ts';
import type { JsonImporter, Piece } from '../importer.ts';
import { TaskNamer } from '../task-namer.ts';
import { piecesOf } from './events.ts';
import { isOrchestratorEntry, parseHistory } from './history.ts';

const isLog = (value: unknown): boolean =>
  isJsonObject(value) && Array.isArray(value.history) && value.history.some(isOrchestratorEntry);

/** Reads a log (`{history: [{role, content}]}`), several logs in one file, or a history saved on its own. */
export const magenticOne: JsonImporter = {
  format: 'magentic-one',
  description: 'Magentic-One logs',
  recognises: (sample) => sample.some((value) => isLog(value) || isOrchestratorEntry(value)),
  async *read(records, options) {
    const namer = new TaskNamer(this.format, options);
    function* readLog(log: unknown, where: string): Generator<Piece> {
      try {
        const history = parseHistory(log);
        // From the history alone, so copies of a log with other annotations are the same task.
        yield* piecesOf(history, where, namer.name(history.map(({ role, content }) => [role, content])), options);
      } catch (error) {
        if (!(error instanceof HearsayError)) throw error;
        yield { where, reason: error.message };
      }
    }
    const entries: unknown[] = [];
    for await (const record of records) {
      const parsed = parseRecord(record);
      if ('reason' in parsed) yield parsed;
      else if (isJsonObject(parsed.value) && 'role' in parsed.value) entries.push(parsed.value);
      else yield* readLog(parsed.value, record.where);
    }
    if (entries.length > 0) yield* readLog({ history: entries }, 'the list');
  },
};
