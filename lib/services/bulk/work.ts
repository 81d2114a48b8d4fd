// All that is done for batches, spans and imports. Arguments and results cross between threads, so they are plain data.
import { storePart } from '../imports/store-part.ts';
import { observeBatch } from '../observe.ts';
import type { BulkRecorder } from '../record/recorder.ts';
import { catchUp } from '../record/replay.ts';
import { ingestExport } from '../spans/otlp-export.ts';
import { settleTraces } from '../spans/settle.ts';

const WORK = { observeBatch, ingestExport, storePart, catchUp, settleTraces };

export type WorkName = keyof typeof WORK;
export type ArgumentsOf<Name extends WorkName> =
  Parameters<(typeof WORK)[Name]> extends [unknown, ...infer Rest] ? Rest : never;
export type ResultOf<Name extends WorkName> = ReturnType<(typeof WORK)[Name]>;

export type Performer = { perform(name: WorkName, ...values: unknown[]): Promise<unknown> };

export function performerOf(recorder: BulkRecorder): Performer {
  return { perform: (name, ...values) => Reflect.apply(WORK[name], undefined, [recorder, ...values]) };
}
