'use client';

import { clsx } from 'clsx';
import dynamic from 'next/dynamic';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { isFlagged, isNote } from '@/components/events/entry.ts';
import { chainRoles } from '@/components/timeline/chain-roles.ts';
import { historyOf } from '@/components/timeline/history.ts';
import { loopsOf } from '@/components/timeline/loops.ts';
import { Notice } from '@/components/ui/notice.tsx';
import type { Entry } from '@/lib/protocol/views.ts';
import { ChangeCards } from './change-cards.tsx';
import { EXCERPT_LENGTH } from './entry-pages.ts';
import { TaskErasureNotice } from './erasure/controls.tsx';
import { Inspector } from './inspector/inspector.tsx';
import { Lanes } from './lanes/lanes.tsx';
import { LoopCards } from './loop-cards.tsx';
import { MissingTextNotice } from './missing-text.tsx';
import { PlanPanel } from './plan-panel.tsx';
import type { TaskStart } from './read-task-start.ts';
import { screenParsers } from './screen-state.ts';
import { TaskContext, type TaskContextValue } from './task-context.ts';
import { TaskHeader } from './task-header.tsx';
import { Toolbar } from './toolbar.tsx';
import { useEntries } from './use-entries.ts';
import { useLiveTask } from './use-live-task.ts';
import { useTimelineKeys } from './use-timeline-keys.ts';

const SpansView = dynamic(() => import('./spans/spans-view.tsx').then((module) => module.SpansView));

export function TaskScreen({ task: rendered, firstPage, plan }: TaskStart): ReactNode {
  const { task, error } = useLiveTask(rendered);
  const loading = useEntries(task, firstPage);
  const settled = useDeferredValue(loading.complete ? loading.entries : undefined, undefined);
  const loops = useMemo(() => settled && loopsOf(settled, EXCERPT_LENGTH), [settled]);
  const [state, setState] = useQueryStates(screenParsers);
  const history = useMemo(() => historyOf(loading.entries), [loading.entries]);
  const context = useMemo<TaskContextValue>(
    () => ({ task, history, select: (event, step) => setState({ event, step: step ?? null, view: null }) }),
    [task, history, setState],
  );

  const { step } = state;
  // Of a trace that shows no agents at work, the spans are all there is to see.
  const view = state.view ?? (task.spans > 0 && task.events <= 1 && state.event === null ? 'spans' : 'timeline');
  const selected = history.find(state.event);
  const show = state.show === 'chain' && !selected ? 'all' : state.show;
  const roles = useMemo(() => selected && chainRoles(history, selected, step), [history, selected, step]);
  const rows = useMemo(() => {
    if (show === 'all') return history.entries;
    const isWanted = (entry: Entry): boolean =>
      show === 'flagged' ? isFlagged(entry.decision) : show === 'no-notes' && !isNote(entry);
    // No filter hides a link of the selected chain.
    return history.entries.filter((entry) => roles?.has(entry.event.id) || isWanted(entry));
  }, [history, roles, show]);
  useTimelineKeys(context, rows, selected, view !== 'spans');

  return (
    <TaskContext value={context}>
      <TaskHeader selected={selected} />
      <Toolbar
        view={view}
        show={show}
        hasSelection={!!selected}
        loading={loading}
        loops={loops?.length}
        onChange={setState}
      />
      {error && (
        <div className="border-b px-4 py-2">
          <Notice tone="warn">This may be out of date. {error.message}</Notice>
        </div>
      )}
      <TaskErasureNotice />
      <MissingTextNotice className="border-b px-4 py-2" />
      <div className="flex min-h-0 flex-1">
        <div
          className={clsx(
            'bg-canvas min-[88rem]:w-68 min-[88rem]:flex-none min-[88rem]:border-r 2xl:w-80',
            view === 'plan' ? 'min-w-0 flex-1' : view === 'spans' ? 'hidden' : 'max-[88rem]:hidden',
          )}
        >
          <PlanPanel rendered={plan} selected={selected} />
        </div>
        {view === 'changes' && <ChangeCards />}
        {view === 'spans' && <SpansView />}
        {view === 'loops' && <LoopCards loops={loops} />}
        {(view === 'timeline' || view === 'plan') && (
          <div className={clsx('flex min-w-0 flex-1 max-lg:flex-col', view === 'plan' && 'max-[88rem]:hidden')}>
            <Lanes
              rows={rows}
              selected={selected}
              roles={roles}
              follows={loading.complete}
              onShowChain={show === 'chain' || roles?.size === 1 ? undefined : () => setState({ show: 'chain' })}
            />
            <Inspector id={state.event} step={step} complete={loading.complete} />
          </div>
        )}
      </div>
    </TaskContext>
  );
}
