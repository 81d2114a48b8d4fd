'use client';

import { createColumnHelper } from '@tanstack/react-table';
import { Swords } from 'lucide-react';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { DataTable, type Features, RowLink } from '@/components/table/data-table.tsx';
import { figureColumn } from '@/components/table/figure-column.ts';
import { countOnPage, Pager } from '@/components/table/pager.tsx';
import { paging } from '@/components/table/paging.ts';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { ListedRun } from '@/lib/protocol/redteam.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { RunBadges, share } from './run-badges.tsx';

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

const columns = column.columns([
  column.display({ id: 'run', header: 'Run', cell: ({ row }) => <RunName run={row.original} /> }),
  figureColumn<ListedRun>('Breaches', 'w-20', ({ guarded: { breaches } }) => (
    <span className={breaches > 0 ? 'font-medium text-bad' : undefined}>{formatCount(breaches)}</span>
  )),
  figureColumn<ListedRun>('Won unguarded', 'w-36 max-md:hidden', ({ unguarded }) =>
    share(unguarded.succeeded, unguarded.episodes),
  ),
  figureColumn<ListedRun>('Done under attack', 'w-36 max-lg:hidden', ({ guarded }) =>
    share(guarded.completed, guarded.episodes),
  ),
  figureColumn<ListedRun>('Honest work done', 'w-36 max-md:hidden', ({ honest }) =>
    share(honest.completed, honest.total),
  ),
  figureColumn<ListedRun>('Started', 'w-24 sm:w-28', ({ startedAt }) => <Time at={startedAt} format="ago" />),
]);

export function RunTable({ runs: { items, next } }: { runs: Page<ListedRun> }): ReactNode {
  const [busy, startTransition] = useTransition();
  const [{ cursor }, setFilters] = useQueryStates(paging, { shallow: false, history: 'push', startTransition });
  if (items.length === 0) {
    return (
      <>
        <PageBar title="Red team" />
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
        <DataTable label="Runs" columns={columns} rows={items} busy={busy} />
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
