import { inJudgingOrder } from '../../guard/order.ts';
import type { ParsedEvent } from '../../protocol/parse-event.ts';
import type { TaskRow } from '../../store/tasks.ts';
import { type Sender, TaskDraft } from './draft.ts';
import type { Recorder } from './recorder.ts';
import { holdTask } from './task-cache.ts';

export type Arrival = ParsedEvent & { sender: Sender };

/** Drafts new events onto an observed task. If they come in order they are judged now, and otherwise go to the backlog. */
export function appendObserved(recorder: Recorder, projectId: number, task: TaskRow, arrivals: Arrival[]): TaskDraft {
  const judged =
    task.backlog > 0 ? undefined : task.version === 0 ? holdTask(task, true) : recorder.tasks.current(projectId, task);
  const draft = new TaskDraft(judged ?? holdTask(task, true), recorder.settings.of(projectId));
  const events = inJudgingOrder(arrivals.map(({ event, body, sender }) => draft.append(event, body, sender)));
  const isInOrder = judged && events.every((logged) => draft.follows(logged));
  for (const logged of events) {
    if (isInOrder && !draft.isFull) draft.decide(logged);
    else draft.task.backlog++;
  }
  return draft;
}
