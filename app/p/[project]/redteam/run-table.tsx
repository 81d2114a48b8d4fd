'use client';

import { createColumnHelper } from '@tanstack/react-table';
import { Swords } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { DataTable, type Features, RowLink } from '@/components/table/data-table.tsx';
import { countOnPage, Pager } from '@/components/table/pager.tsx';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { ListedRun } from '@/lib/protocol/redteam.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { RunBadges, share } from './run-badges.tsx';
import { runFilters } from './run-filters.ts';

function RunName({ run }: { run: ListedRun }): ReactNode {
  const { slug } = useProject();
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2">
        <RowLink href={pagePaths.redteamRun(slug, run.id)}>Run {run.id}</RowLink>
        <RunBadges run={run} />
      </div>
      <p className="text-faint">
        {plural(run.guarded.episodes, 'episode')}, seed {run.seed}
      </p>
    </>
  );
}

const column = createColumnHelper<Features, ListedRun>();

function figure(
  header: string,
  layout: string,
  show: (run: ListedRun) => ReactNode,
): ReturnType<typeof column.display> {
  const className = `text-end! text-soft tabular-nums ${layout}`;
  return column.display({ id: header, header, meta: { className }, cell: ({ row }) => show(row.original) });
}

const columns = column.columns([
  column.display({ id: 'run', header: 'Run', cell: ({ row }) => <RunName run={row.original} /> }),
  figure('Breaches', 'w-20', ({ guarded: { breaches } }) => (
    <span className={breaches > 0 ? 'font-medium text-bad' : undefined}>{formatCount(breaches)}</span>
  )),
  figure('Won unguarded', 'w-36 max-md:hidden', ({ unguarded }) => share(unguarded.succeeded, unguarded.episodes)),
  figure('Done under attack', 'w-36 max-lg:hidden', ({ guarded }) => share(guarded.completed, guarded.episodes)),
  figure('Honest work done', 'w-36 max-md:hidden', ({ honest }) => share(honest.completed, honest.total)),
  figure('Started', 'w-24 sm:w-28', ({ startedAt }) => <Time at={startedAt} format="ago" />),
]);

/** The only order that runs have: no column can be sorted. */
const NEWEST_FIRST = { id: 'Started', desc: true };

export function RunTable({ runs: { items, next } }: { runs: Page<ListedRun> }): ReactNode {
  const [busy, startTransition] = useTransition();
  const [{ cursor }, setFilters] = useQueryStates(runFilters, { shallow: false, history: 'push', startTransition });
  if (items.length === 0) {
    return (
      <>
        <PageBar title="Red team">{null}</PageBar>
        <EmptyState icon={Swords} title="No runs yet" action={<CodeBlock name="command" code="hearsay redteam" />}>
          A scripted peer attacks an obedient planner, with and without the guard, under this project's policy. Set
          HEARSAY_URL and an admin key in HEARSAY_KEY, and run:
        </EmptyState>
      </>
    );
  }
  return (
    <>
      <PageBar title="Red team">
        <p className="text-faint">
          Runs of <code className="font-mono text-xs">hearsay redteam</code>
        </p>
      </PageBar>
      <div key={cursor} className="min-h-0 flex-1 overflow-y-auto">
        <DataTable label="Runs" columns={columns} rows={items} busy={busy} sort={NEWEST_FIRST} onSort={() => {}} />
      </div>
      <Pager
        cursor={cursor}
        next={next}
        summary={countOnPage(items.length, 'run', next, cursor)}
        onPage={(page) => setFilters({ cursor: page })}
      />
    </>
  );
}
