// Judges one past task twice, under the baseline and under the draft, on drafts that are never written.
import { isDeepStrictEqual } from 'node:util';
import type { Decision } from '../../protocol/decision.ts';
import type { HearsayEvent } from '../../protocol/events.ts';
import { parseStoredJson } from '../../protocol/json-value.ts';
import type { Difference, ReplayedTask } from '../../protocol/policy-views.ts';
import { noEffects } from '../../protocol/replay-effects.ts';
import { findEvents, type LoggedEvent } from '../../store/log.ts';
import { ErasedContent, eventsInJudgingOrder, type PastTask } from '../../store/queries/replay-range.ts';
import type { Sql } from '../../store/sql.ts';
import { newTaskRow } from '../../store/tasks.ts';
import { summaryOf } from '../event-summary.ts';
import { TaskDraft } from '../record/draft.ts';
import { holdTask } from '../record/task-cache.ts';
import type { ProjectSettings } from '../settings.ts';
import { effectOf, outcomeOf } from './compare.ts';

const LISTED_OF_EACH_EFFECT = 10;

export type Trial = {
  sql: Sql;
  projectId: number;
  baseline: ProjectSettings;
  draft: ProjectSettings;
  linkTo: (task: string, event: string) => string;
  /** Awaited between events. It throws to stop the replay. */
  giveWay: () => Promise<void> | undefined;
};

type Stored = Pick<LoggedEvent, 'event' | 'decision'>;

const agentOf = (event: HearsayEvent): string | null =>
  event.type === 'task' ? null : event.type === 'message' ? event.from : event.by;

export async function replayTask(trial: Trial, task: PastTask): Promise<ReplayedTask & { events: number }> {
  const { sql, projectId } = trial;
  const start = (settings: ProjectSettings): TaskDraft =>
    new TaskDraft(holdTask(newTaskRow(task.id, task.mode), true), settings);
  const [baseline, draft] = [start(trial.baseline), start(trial.draft)];
  const [counts, differences] = [noEffects(), [] as Difference[]];

  function compare({ event, decision: stored }: Stored, was: Decision, now: Decision): void {
    const [before, after] = [outcomeOf(was), outcomeOf(now)];
    const effect = effectOf(event.type, before, after);
    if (!effect || ++counts[effect] > LISTED_OF_EACH_EFFECT) return;
    const recorded = stored === null ? before : outcomeOf(parseStoredJson(stored));
    differences.push({
      event: event.id,
      type: event.type,
      agent: agentOf(event),
      summary: summaryOf(event, now),
      url: trial.linkTo(task.id, event.id),
      first: differences.length === 0,
      effect,
      before,
      after,
      recorded: isDeepStrictEqual(recorded, before) ? undefined : recorded,
    });
  }

  let events = 0;
  for await (const logged of eventsInJudgingOrder(sql, projectId, task)) {
    if (logged.isErased) throw new ErasedContent();
    const [was, now] = [baseline.derive(logged).judgement, draft.derive(logged).judgement];
    compare(logged, was.decision, now.decision);
    if (was.rejudged && now.rejudged) {
      const [found] = await findEvents(sql, projectId, [{ task: task.id, id: now.rejudged.id }]);
      if (found?.body)
        compare(
          { event: parseStoredJson(found.body.toString()), decision: found.decision },
          was.rejudged,
          now.rejudged,
        );
    }
    // Dropped, or a long task would keep every version of its plan.
    if (logged.event.type === 'plan') for (const side of [baseline, draft]) side.takeRows();
    events++;
    await trial.giveWay();
  }
  return { task: task.id, mode: task.mode, counts, differences, events };
}
