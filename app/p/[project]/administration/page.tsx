import { ScrollText } from 'lucide-react';
import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import { PagedColumn } from '@/components/table/paged-column.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { AdministrationEntry, AdministrationFacets } from '@/lib/protocol/people.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { EntryRow } from './entry-row.tsx';
import { FilterBar } from './filter-bar.tsx';
import { administrationFilters } from './filters.ts';

export const metadata: Metadata = { title: 'Administration log' };

const loadFilters = createLoader(administrationFilters);

export default async function AdministrationPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, filters] = await Promise.all([params, loadFilters(searchParams)]);
  const [{ items, next }, facets] = await Promise.all([
    readApi<Page<AdministrationEntry>>(project, apiPath(['administration'], { ...filters, limit: 50 })),
    readApi<AdministrationFacets>(project, apiPath(['administration', 'facets'])),
  ]);
  return (
    <>
      <PageBar title="Administration log">
        <FilterBar {...facets} />
      </PageBar>
      {items.length === 0 ? (
        <EmptyState icon={ScrollText} title="No such changes">
          Nothing in the log matches these filters.
        </EmptyState>
      ) : (
        <PagedColumn summary={plural(items.length, 'change')} next={next}>
          <ol aria-label="Changes" className="card divide-y overflow-hidden">
            {items.map((entry) => (
              <EntryRow key={entry.version} entry={entry} />
            ))}
          </ol>
        </PagedColumn>
      )}
    </>
  );
}
