'use client';

import { Inbox } from 'lucide-react';
import Link from 'next/link';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { SectionPager } from '@/components/table/pager.tsx';
import { buttonClass } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { Time } from '@/components/ui/time.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { StoredImport } from '@/lib/protocol/imports.ts';
import type { Ingestion, InputFault } from '@/lib/protocol/ingestion.ts';
import { RANGES, type Range } from '@/lib/protocol/ingestion-ranges.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { ImportReportItem } from '../connect/import-report.tsx';
import { ArrivalChart } from './arrival-chart.tsx';
import { FaultList } from './fault-list.tsx';
import { ingestionFilters, pathsOf } from './filters.ts';
import { SourceTable } from './source-table.tsx';

export type First = { ingestion: Ingestion; faults: Page<InputFault>; imports: Page<StoredImport> };

const SEGMENTS = (Object.keys(RANGES) as Range[]).map((value) => ({ value, label: capitalised(value) }));

function useLive<Answer>(path: string, first: Answer): { data: Answer; error?: Error } {
  const options = { refreshInterval: 3000, keepPreviousData: true, fallbackData: first };
  const { data = first, error } = useApi<Answer>(path, options);
  return { data, error };
}

export function IngestionScreen({ first }: { first: First }): ReactNode {
  const { slug } = useProject();
  const [filters, setFilters] = useQueryStates(ingestionFilters, { history: 'push' });
  const paths = pathsOf(filters);
  const ingestion = useLive(paths.ingestion, first.ingestion);
  const faults = useLive(paths.faults, first.faults);
  const imports = useLive(paths.imports, first.imports);
  const { series, sources, strangers } = ingestion.data;
  const error = ingestion.error ?? faults.error ?? imports.error;
  const isEmpty = [sources, strangers, faults.data.items, imports.data.items].every(({ length }) => length === 0);

  const pager = (list: 'refused' | 'imports', { next }: Page<unknown>): ReactNode => (
    <SectionPager
      summary="Latest first"
      cursor={filters[list]}
      next={next}
      onPage={(cursor) => setFilters({ [list]: cursor })}
    />
  );
  const connect = (
    <Link href={pagePaths.connect(slug)} className={buttonClass()}>
      Connect or import
    </Link>
  );

  return (
    <>
      <PageBar title="Ingestion">
        <Segmented
          label="Time range"
          value={filters.range}
          segments={SEGMENTS}
          onChange={(range) => setFilters({ range })}
        />
        {!isEmpty && <span className="ml-auto max-sm:hidden">{connect}</span>}
      </PageBar>
      {error && (
        <div className="px-4 pt-4">
          <Notice tone="bad">This page has stopped updating. {error.message}</Notice>
        </div>
      )}
      {isEmpty ? (
        <EmptyState icon={Inbox} title={`Nothing arrived in the last ${filters.range}`} action={connect}>
          Spans, events and files show here as they come, with the reason for anything that was refused.
        </EmptyState>
      ) : (
        <div className="mx-auto w-full max-w-6xl space-y-4 p-4">
          <ArrivalChart points={series} range={filters.range} />
          <div id="sources">
            <Section title="Sources" note="Each exporter's service, each key and each file">
              {sources.length > 0 ? (
                <SourceTable sources={sources} />
              ) : (
                <p className="text-faint">None in the last {filters.range}.</p>
              )}
            </Section>
          </div>
          {strangers.length > 0 && (
            <Section
              title="Without a valid key"
              note="Requests whose key was missing, unknown or could not be checked. They belong to no project, so every admin of this server sees them."
            >
              <FaultList label="Requests without a valid key" faults={strangers} />
            </Section>
          )}
          <div id="refused">
            <Section
              title="Refused"
              note="Input that was not stored or could not be judged, by reason, over the last 30 days"
            >
              {faults.data.items.length > 0 ? (
                <FaultList label="Reasons" faults={faults.data.items} />
              ) : (
                <p className="text-faint">Nothing was refused.</p>
              )}
              {pager('refused', faults.data)}
            </Section>
          </div>
          <Section title="Imports" note="What each file gave, and what was skipped">
            {imports.data.items.length === 0 && <p className="text-faint">No file has been imported.</p>}
            <ul aria-label="Reports" className="divide-y rounded-md border empty:hidden">
              {imports.data.items.map((report) => (
                <ImportReportItem
                  key={report.id}
                  report={report}
                  aside={
                    <>
                      <AgentText text={report.sender} layout="line" />
                      <Time at={report.startedAt} format="ago" />
                    </>
                  }
                />
              ))}
            </ul>
            {pager('imports', imports.data)}
          </Section>
        </div>
      )}
    </>
  );
}
