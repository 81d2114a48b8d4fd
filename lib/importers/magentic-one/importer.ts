import { isJsonObject } from '../../protocol/fields.ts';
import type { Importer } from '../importer.ts';
import { parseJson } from '../parse-json.ts';
import { eventsOf } from './events.ts';
import { isOrchestratorEntry, parseHistory } from './history.ts';

const isLog = (value: unknown): boolean =>
  isJsonObject(value) && Array.isArray(value.history) && value.history.some(isOrchestratorEntry);

/** Reads a log (`{history: [{role, content}]}`), several logs in one file, or a history saved on its own. */
export const magenticOne: Importer = {
  format: 'magentic-one',
  description: 'Magentic-One logs (a "history" of {role, content})',
  recognises: ({ sample }) => sample.some((value) => isLog(value) || isOrchestratorEntry(value)),
  read({ values, sample }) {
    const items = values.map((value, index) =>
      parseJson(value, values.length === 1 ? 'The file' : `Item ${index} of the file`),
    );
    const logs = sample.some(isLog) ? items : [{ history: items }];
    const histories = logs.map((log, index) => parseHistory(log, logs.length === 1 ? undefined : index));
    return histories.flatMap(eventsOf).map((event) => Buffer.from(JSON.stringify(event)));
  },
};
