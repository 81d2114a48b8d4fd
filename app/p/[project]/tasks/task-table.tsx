'use client';

import { SearchX } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { DataTable } from '@/components/table/data-table.tsx';
import { countOnPage, Pager } from '@/components/table/pager.tsx';
import { Button } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { SearchField, WHILE_TYPING } from '@/components/ui/search-field.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import type { Page, TaskQuery, TaskSummary } from '@/lib/protocol/views.ts';
import { taskColumns } from './task-columns.tsx';
import { taskFilters } from './task-filters.ts';

export function TaskTable({ tasks }: { tasks: Page<TaskSummary> }): ReactNode {
  const [busy, startTransition] = useTransition();
  const [filters, setFilters] = useQueryStates(taskFilters, { shallow: false, startTransition });

  return (
    <>
      <PageBar title="Tasks">
        <SearchField
          label="Search tasks"
          placeholder="Search ids and goals"
          value={filters.search}
          onSearch={(search) => setFilters({ search, cursor: null }, WHILE_TYPING)}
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
        summary={countOnPage(tasks.items.length, 'task', tasks.next, filters.cursor)}
        cursor={filters.cursor}
        next={tasks.next}
        onPage={(cursor) => setFilters({ cursor }, { history: 'push' })}
      />
    </>
  );
}
