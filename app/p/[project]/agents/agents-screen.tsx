'use client';

import { Bot, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { DataTable } from '@/components/table/data-table.tsx';
import { countOnPage, Pager } from '@/components/table/pager.tsx';
import { Button } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { SearchField, WHILE_TYPING } from '@/components/ui/search-field.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import type { AgentQuery, AgentSummary } from '@/lib/protocol/agent-views.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { agentColumns } from './agent-columns.tsx';
import { agentFilters } from './agent-filters.ts';
import { InfluenceSection } from './influence/influence-section.tsx';
import { RegistrationForm } from './registration-form.tsx';

export function AgentsScreen({ agents: { items, next } }: { agents: Page<AgentSummary> }): ReactNode {
  const { slug, role } = useProject();
  const router = useRouter();
  const [busy, startTransition] = useTransition();
  const [filters, setFilters] = useQueryStates(agentFilters, { shallow: false, startTransition });
  const { view, standing, sort, order, cursor } = filters;
  const here = { shallow: true };
  const isFiltered = !!(filters.search || standing);

  return (
    <>
      <PageBar title="Agents">
        <Segmented
          label="View"
          value={view}
          segments={[
            { value: 'list', label: 'List' },
            { value: 'graph', label: 'Influence' },
          ]}
          onChange={(value) => setFilters({ view: value }, { ...here, history: 'push' })}
        />
        {view === 'list' && (
          <>
            <SearchField
              label="Search agents"
              placeholder="Search ids"
              value={filters.search}
              onSearch={(search) => setFilters({ search, cursor: null }, WHILE_TYPING)}
            />
            <Segmented
              label="Standing"
              value={standing ?? 'all'}
              segments={[
                { value: 'all', label: 'All' },
                { value: 'registered', label: 'Registered' },
                { value: 'unregistered', label: 'Not registered' },
                { value: 'quarantined', label: 'Quarantined' },
              ]}
              onChange={(value) => setFilters({ standing: value === 'all' ? null : value, cursor: null })}
            />
          </>
        )}
        {role === 'admin' && (
          <Button
            className="ml-auto"
            aria-expanded={filters.register}
            onClick={() => setFilters({ register: !filters.register }, here)}
          >
            <Plus /> Register an agent
          </Button>
        )}
      </PageBar>
      <div key={cursor} className="relative min-h-0 flex-1 overflow-y-auto">
        {filters.register && role === 'admin' && (
          <div className="mx-auto max-w-xl p-4">
            <Section title="Register an agent">
              <RegistrationForm
                onCancel={() => setFilters({ register: false }, here)}
                onSaved={(id) => router.push(pagePaths.agent(slug, id))}
              />
            </Section>
          </div>
        )}
        {view === 'graph' ? (
          <div className="p-4">
            <InfluenceSection />
          </div>
        ) : (
          <DataTable
            label="Agents"
            columns={agentColumns}
            rows={items}
            busy={busy}
            sort={{ id: sort, desc: order === 'desc' }}
            onSort={({ id, desc }) =>
              setFilters({ sort: id as AgentQuery['sort'], order: desc ? 'desc' : 'asc', cursor: null })
            }
          />
        )}
        {view === 'list' && items.length === 0 && (
          <EmptyState icon={Bot} title={isFiltered ? 'No agent matches' : 'No agents yet'}>
            An agent is listed once it is registered, or has taken part in a task.
          </EmptyState>
        )}
      </div>
      {view === 'list' && (
        <Pager
          cursor={cursor}
          next={next}
          summary={countOnPage(items.length, 'agent', next, cursor)}
          onPage={(page) => setFilters({ cursor: page }, { history: 'push' })}
        />
      )}
    </>
  );
}
