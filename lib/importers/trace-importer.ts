import { parseRecord } from './file/parse-record.ts';
import type { JsonImporter } from './importer.ts';
import { TRACE_FORMATS, type TraceFormat } from './traces/formats.ts';

export const TASK_NOT_APPLIED = {
  note: "The task was not applied: a trace's task is its session, or else its own id.",
};

/** Files of several trace formats are sometimes joined, so each record is read by the format that knows it. */
export function traceImporter(own: TraceFormat): JsonImporter {
  return {
    format: own.format,
    description: own.description,
    recognises: (sample) => sample.some((value) => own.recognises(value)),
    async *read(records, { task }) {
      if (task) yield TASK_NOT_APPLIED;
      for await (const record of records) {
        const parsed = parseRecord(record);
        if ('reason' in parsed) {
          yield parsed;
          continue;
        }
        const format = TRACE_FORMATS.find((candidate) => candidate.recognises(parsed.value)) ?? own;
        for (const span of format.spansOf(parsed.value))
          yield 'reason' in span ? { where: `${record.where}: ${span.where}`, reason: span.reason } : { span };
      }
    },
  };
}
