'use client';

import { Inbox } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { TaskFilter } from '@/components/lists/task-filter.tsx';
import { DataTable } from '@/components/table/data-table.tsx';
import { countOnPage, Pager } from '@/components/table/pager.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { Page, RequestSummary } from '@/lib/protocol/views.ts';
import { requestColumns } from './request-columns.tsx';
import { requestFilters, STATE_FILTERS } from './request-filters.ts';

const STATES = STATE_FILTERS.map((value) => ({ value, label: capitalised(value) }));

export function RequestTable({ requests: { items, next } }: { requests: Page<RequestSummary> }): ReactNode {
  const [busy, startTransition] = useTransition();
  const [{ state, task, order, cursor }, setFilters] = useQueryStates(requestFilters, {
    shallow: false,
    startTransition,
  });
  return (
    <>
      <PageBar title="Requests">
        <Segmented
          label="State"
          value={state}
          segments={STATES}
          onChange={(value) => setFilters({ state: value, cursor: null })}
        />
        <TaskFilter task={task} onChange={(chosen) => setFilters({ task: chosen, cursor: null })} />
      </PageBar>
      <div key={cursor} className="min-h-0 flex-1 overflow-y-auto">
        <DataTable
          label="Requests"
          columns={requestColumns}
          rows={items}
          busy={busy}
          sort={{ id: 'since', desc: order === 'desc' }}
          onSort={({ desc }) => setFilters({ order: desc ? 'desc' : 'asc', cursor: null })}
        />
        {items.length === 0 && (
          <EmptyState icon={Inbox} title={state === 'all' && !task ? 'No requests yet' : 'No request matches'}>
            A request counts one peer's attempts at one step, tool or subject in a task.
          </EmptyState>
        )}
      </div>
      <Pager
        cursor={cursor}
        next={next}
        summary={countOnPage(items.length, 'request', next, cursor)}
        onPage={(page) => setFilters({ cursor: page }, { history: 'push' })}
      />
    </>
  );
}
