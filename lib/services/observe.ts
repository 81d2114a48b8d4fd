import { HearsayError } from '../protocol/errors.ts';
import { splitJsonValues } from '../protocol/json-splitter.ts';
import { parseEvent } from '../protocol/parse-event.ts';
import type { BatchAnswer } from '../protocol/views.ts';
import { type Caller, checkActor } from './caller.ts';
import { inSlices } from './pace/in-slices.ts';
import { ITEM_BYTES } from './pace/memory-budget.ts';
import { type Item, observeSlice } from './record/observe-slice.ts';
import type { BulkRecorder } from './record/recorder.ts';
import { catchUp } from './record/replay.ts';

/** Past this many errors, a repeat points to its first: half a million in full would be a 100 MB answer. */
const ERRORS_IN_FULL = 1000;

/** `tasks` are those that have any of the batch's events, in order of first mention. */
export type Observed = BatchAnswer & { tasks: string[] };

/** Stores events of observed tasks. A bad event costs only itself. */
export async function observe(recorder: BulkRecorder, caller: Caller, events: Iterable<Buffer>): Promise<Observed> {
  const answer: BatchAnswer = { stored: 0, duplicates: 0, errors: [] };
  const tasks = new Set<string>();

  const firstWith = new Map<string, string>();
  const refuse = (at: number, { problem }: HearsayError): void => {
    const pointer = firstWith.get(problem.message);
    if (!pointer) firstWith.set(problem.message, `As at index ${at}.`);
    const isBrief = pointer && answer.errors.length >= ERRORS_IN_FULL;
    answer.errors.push(isBrief ? { index: at, code: problem.code, message: pointer } : { index: at, ...problem });
  };

  function* parsed(): Generator<Item | undefined> {
    let index = 0;
    for (const sent of events) {
      let item: Item | undefined;
      try {
        const { event, body } = parseEvent(sent, 'observed');
        checkActor(caller, event);
        item = { event, body, index };
      } catch (error) {
        if (!(error instanceof HearsayError)) throw error;
        refuse(index, error);
      }
      index++;
      yield item;
    }
  }

  await inSlices(recorder, caller, { items: parsed(), bytesOf: (item) => item?.body.length ?? 0 }, async (items) => {
    const slice = items.filter((item) => item !== undefined);
    // The `task` event that lists an agent may still be in the backlog.
    if (caller.agent !== undefined && slice.length > 0)
      await catchUp(recorder, caller.project.id, [...new Set(slice.map(({ event }) => event.task))]);
    for (const { item, result } of await observeSlice(recorder, caller, slice)) {
      if (result instanceof HearsayError) refuse(item.index, result);
      else {
        answer[result === 'stored' ? 'stored' : 'duplicates']++;
        tasks.add(item.event.task);
      }
    }
  });
  answer.errors.sort((one, other) => one.index - other.index);
  return { ...answer, tasks: [...tasks] };
}

/** Takes the body of one request: a JSON array, or JSON Lines. */
export function observeBatch(recorder: BulkRecorder, caller: Caller, body: Buffer): Promise<BatchAnswer> {
  return recorder.memory.spend(caller.id, async (hold) => {
    const events = splitJsonValues(body);
    hold(events.length * ITEM_BYTES);
    const { tasks: _, ...answer } = await observe(recorder, caller, events);
    return answer;
  });
}
