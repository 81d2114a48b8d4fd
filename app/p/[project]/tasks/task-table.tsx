'use client';

import { SearchX } from 'lucide-react';
import { debounce, useQueryStates } from 'nuqs';
import { type ReactNode, useRef, useTransition } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { DataTable } from '@/components/table/data-table.tsx';
import { Pager } from '@/components/table/pager.tsx';
import { Button } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { Input } from '@/components/ui/field.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { Page, TaskQuery, TaskSummary } from '@/lib/protocol/views.ts';
import { taskColumns } from './task-columns.tsx';
import { taskFilters } from './task-filters.ts';

export function TaskTable({ tasks }: { tasks: Page<TaskSummary> }): ReactNode {
  const [busy, startTransition] = useTransition();
  const [filters, setFilters] = useQueryStates(taskFilters, { shallow: false, startTransition });
  const search = useRef<HTMLInputElement>(null);
  useHotkeys('slash', () => search.current?.focus(), { preventDefault: true });

  return (
    <>
      <PageBar title="Tasks">
        <Input
          ref={search}
          type="search"
          aria-label="Search tasks"
          placeholder="Search ids and goals"
          maxLength={200}
          className="min-w-40 flex-1 sm:max-w-64"
          value={filters.search}
          onChange={({ target }) =>
            setFilters({ search: target.value, cursor: null }, { limitUrlUpdates: debounce(200) })
          }
        />
        <Segmented
          label="Mode"
          value={filters.mode ?? 'any'}
          segments={[
            { value: 'any', label: 'Any mode' },
            { value: 'guarded', label: 'Guarded' },
            { value: 'observed', label: 'Observed' },
          ]}
          onChange={(mode) => setFilters({ mode: mode === 'any' ? null : mode, cursor: null })}
        />
        <Segmented
          label="Findings"
          value={filters.has ?? 'any'}
          segments={[
            { value: 'any', label: 'All' },
            { value: 'flagged', label: 'Flagged' },
            { value: 'queued', label: 'To review' },
          ]}
          onChange={(has) => setFilters({ has: has === 'any' ? null : has, cursor: null })}
        />
      </PageBar>
      <div key={filters.cursor} className="min-h-0 flex-1 overflow-y-auto">
        <DataTable
          label="Tasks"
          columns={taskColumns}
          rows={tasks.items}
          busy={busy}
          sort={{ id: filters.sort, desc: filters.order === 'desc' }}
          onSort={({ id, desc }) =>
            setFilters({ sort: id as TaskQuery['sort'], order: desc ? 'desc' : 'asc', cursor: null })
          }
        />
        {tasks.items.length === 0 && (
          <EmptyState
            icon={SearchX}
            title="No task matches"
            action={<Button onClick={() => setFilters(null)}>Clear filters</Button>}
          >
            Search looks for part of a task's id or goal.
          </EmptyState>
        )}
      </div>
      <Pager
        summary={`${plural(tasks.items.length, 'task')}${tasks.next || filters.cursor ? ' on this page' : ''}`}
        cursor={filters.cursor}
        next={tasks.next}
        onPage={(cursor) => setFilters({ cursor }, { history: 'push' })}
      />
    </>
  );
}
