'use client';

import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { useSWRConfig } from 'swr';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { Time } from '@/components/ui/time.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { AgentSummary, Reached } from '@/lib/protocol/agent-views.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { InfluenceSection } from '../influence/influence-section.tsx';
import { Standing } from '../standing.tsx';
import { AgentHistory } from './agent-history.tsx';
import { AgentKeys } from './agent-keys.tsx';
import { ClaimRecord } from './claim-record.tsx';
import { Quarantine } from './quarantine.tsx';
import { Reach } from './reach.tsx';
import { RegistrationCard } from './registration-card.tsx';
import { VIEWS } from './screen-state.ts';

export function AgentScreen({ agent, reach }: { agent: AgentSummary; reach: Page<Reached> }): ReactNode {
  const { slug, role } = useProject();
  const router = useRouter();
  const { mutate } = useSWRConfig();
  const [refreshing, startTransition] = useTransition();
  const [view, setView] = useQueryState('view', parseAsStringLiteral(VIEWS).withDefault('reach'));
  const refresh = (): void => {
    mutate(() => true);
    startTransition(router.refresh);
  };

  return (
    <>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 border-b px-4 py-2.5">
        <Link href={pagePaths.agents(slug)} className="rounded-xs py-1 text-faint hover:text-ink">
          Agents
        </Link>
        <ChevronRight className="text-faint" />
        <h1 className="min-w-0 font-semibold text-base">
          <AgentText text={agent.id} />
        </h1>
        <Standing agent={agent} />
        <p className="ml-auto text-faint text-xs">
          {agent.seenAt ? (
            <>
              Last seen <Time at={agent.seenAt} format="ago" />
            </>
          ) : (
            'Not seen in a task yet'
          )}
        </p>
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto grid max-w-7xl grid-cols-1 items-start gap-4 p-4 xl:grid-cols-[minmax(0,1fr)_21rem] xl:grid-rows-[auto_1fr]">
          <div className="xl:col-start-2">
            <Quarantine agent={agent} refreshing={refreshing} onChange={refresh} />
          </div>
          <div className="space-y-4 xl:col-start-1 xl:row-span-2 xl:row-start-1">
            <ClaimRecord agent={agent} />
            <div className="flex">
              <Segmented
                label="View"
                value={view}
                segments={VIEWS.map((value) => ({ value, label: capitalised(value) }))}
                onChange={setView}
              />
            </div>
            {view === 'reach' && <Reach agent={agent} reach={reach} />}
            {view === 'influence' && <InfluenceSection agent={agent.id} />}
            {view === 'history' && <AgentHistory agent={agent.id} />}
          </div>
          <div className="space-y-4">
            <RegistrationCard agent={agent} onChange={refresh} />
            {role === 'admin' && <AgentKeys agent={agent.id} />}
          </div>
        </div>
      </div>
    </>
  );
}
