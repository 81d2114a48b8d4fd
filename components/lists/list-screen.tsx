'use client';

import { clsx } from 'clsx';
import { Download } from 'lucide-react';
import { createSerializer, useQueryStates } from 'nuqs';
import { type ReactNode, useMemo, useRef, useTransition } from 'react';
import { filtersOf, type ListName } from '@/lib/protocol/lists/columns.ts';
import type { FacetCounts, ListPage, ListRow } from '@/lib/protocol/lists/schemas.ts';
import { apiPath } from '../api/api-path.ts';
import { downloadApi } from '../api/browser-api.ts';
import { useProject } from '../api/project-context.tsx';
import { useAction } from '../api/use-api.ts';
import { DataTable } from '../table/data-table.tsx';
import { countOnPage, Pager } from '../table/pager.tsx';
import { Button } from '../ui/button.tsx';
import { Menu, MenuItem } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { PageBar } from '../ui/page-bar.tsx';
import { SearchField, WHILE_TYPING } from '../ui/search-field.tsx';
import { capitalised, plural } from '../ui/wording.ts';
import { SelectionContext, TABLE_COLUMNS } from './cells.tsx';
import { DetailPanel } from './detail-panel.tsx';
import { FacetFilter } from './facet-filter.tsx';
import { IndexLag } from './index-lag.tsx';
import { asQuery, type Filters, filterParsers, listParsers, selectionParsers } from './list-state.ts';
import { NoRows } from './no-rows.tsx';
import { SavedViews } from './saved-views.tsx';
import { TaskFilter } from './task-filter.tsx';
import { TimeFilter } from './time-filter.tsx';

const NOUNS: Record<ListName, string> = { messages: 'message', 'plan-changes': 'plan change', closures: 'closure' };

const serialise = createSerializer(filterParsers);

export function ListScreen({ list, page, counts }: { list: ListName; page: ListPage; counts: FacetCounts }): ReactNode {
  const { slug } = useProject();
  const [busy, startTransition] = useTransition();
  const [{ cursor, ...filters }, setState] = useQueryStates(listParsers, {
    shallow: false,
    history: 'push',
    startTransition,
  });
  const [{ eventTask: task, event, request }, setSelection] = useQueryStates(selectionParsers);
  const filter = (change: Partial<Filters>): unknown => setState({ ...change, cursor: null });
  const query = serialise(filters).slice(1);
  const noun = NOUNS[list];
  const title = capitalised(`${noun}s`);

  const download = useAction((format: string) =>
    downloadApi(slug, apiPath([list, 'export'], { ...asQuery(filters), format }), `${list}.${format}`, {
      method: 'POST',
    }),
  );

  const rows = useMemo(() => page.items.map((row) => ({ id: String(row.key), row })), [page]);
  const isOpen = task !== null && event !== null;
  const selected = page.items.find((row) => row.task === task && row.id === event && (row.request ?? null) === request);
  const select = (row: ListRow): unknown =>
    setSelection({ eventTask: row.task, event: row.id, request: row.request ?? null });
  const body = useRef<HTMLDivElement>(null);

  async function close(): Promise<void> {
    const opener = body.current?.querySelector<HTMLElement>('[aria-current=true]');
    await setSelection(null);
    opener?.focus();
  }

  const onPage = (next: string | null): unknown => setState({ cursor: next });
  const found = `${countOnPage(rows.length, noun, page.next, cursor)}, latest to arrive first`;

  return (
    <>
      <PageBar title={title}>
        {list !== 'closures' && (
          <SearchField
            label={`Search ${noun}s`}
            placeholder={'Search words and "phrases"'}
            value={filters.search ?? ''}
            onSearch={(search) => setState({ search: search || null, cursor: null }, WHILE_TYPING)}
            onKeyDown={({ key, nativeEvent }) => {
              if (!nativeEvent.isComposing && (key === 'Enter' || key === 'ArrowDown'))
                body.current?.querySelector<HTMLElement>('[data-row-link]')?.focus();
            }}
          />
        )}
        <div className="ml-auto flex gap-2">
          <SavedViews list={list} query={query} />
          <Menu
            align="end"
            heading={filters.search ? 'Every match' : plural(counts.total, noun)}
            trigger={<Button busy={download.busy}>{!download.busy && <Download />} Export</Button>}
          >
            <MenuItem onSelect={() => download.run('csv')}>CSV</MenuItem>
            <MenuItem onSelect={() => download.run('jsonl')}>JSON Lines</MenuItem>
          </Menu>
        </div>
      </PageBar>
      <search aria-label="Filters" className="flex shrink-0 gap-1.5 overflow-x-auto border-b px-4 py-2 sm:flex-wrap">
        <TimeFilter state={filters} onChange={filter} clearable />
        <TaskFilter task={filters.task} onChange={(chosen) => filter({ task: chosen })} />
        {filtersOf(list).map(({ id, label }) => (
          <FacetFilter
            key={id}
            id={id}
            label={label}
            value={filters[id]}
            counts={counts.facets[id] ?? []}
            showCounts={!filters.search}
            onChange={(value) => filter({ [id]: value })}
          />
        ))}
      </search>
      <IndexLag unindexed={page.unindexed} />
      {download.error && (
        <div className="px-4 py-2">
          <Notice tone="bad">The export failed. {download.error.message}</Notice>
        </div>
      )}
      <div className="flex min-h-0 flex-1">
        <div className={clsx('flex min-w-0 flex-1 flex-col', isOpen && 'max-md:hidden')}>
          <div key={cursor} ref={body} className="@container min-h-0 flex-1 overflow-y-auto">
            <SelectionContext value={{ selected, isOpen, select }}>
              <DataTable label={title} columns={TABLE_COLUMNS.get(list) ?? []} rows={rows} busy={busy} />
            </SelectionContext>
            {rows.length === 0 && (
              <NoRows
                noun={noun}
                search={!!filters.search}
                onClear={query || cursor ? () => setState(null) : undefined}
                onMore={page.next ? () => onPage(page.next) : undefined}
              />
            )}
          </div>
          <Pager
            summary={filters.search ? found : plural(counts.total, noun)}
            cursor={cursor}
            next={page.next}
            onPage={onPage}
          />
        </div>
        {isOpen && (
          <DetailPanel
            list={list}
            task={task}
            event={event}
            request={request}
            row={selected}
            search={filters.search}
            onClose={close}
          />
        )}
      </div>
    </>
  );
}
