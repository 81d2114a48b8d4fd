import { clsx } from 'clsx';
import { GitBranch, Radar, Wrench, X } from 'lucide-react';
import Link from 'next/link';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { AttributionBadge } from '@/components/events/attribution-badge.tsx';
import { VerificationBadge } from '@/components/events/badges.tsx';
import { Pager } from '@/components/table/pager.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount, plural, words } from '@/components/ui/wording.ts';
import type { AgentSummary, Reached } from '@/lib/protocol/agent-views.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { passes } from '@/lib/protocol/standing.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { reachFilters } from './screen-state.ts';

const FILTERS = [
  { name: 'applied', label: 'Effect', choices: { any: 'All', yes: 'Took effect', no: 'Stopped' } },
  { name: 'type', label: 'Type', choices: { any: 'Any type', plan: 'Plan changes', tool_call: 'Calls' } },
  { name: 'via', label: 'Path', choices: { any: 'Any path', direct: 'Direct', relay: 'By relay' } },
] as const;

function EffectBadge({ applied, verdict, reason }: Reached): ReactNode {
  const [tone, label] =
    passes(verdict) && applied
      ? (['good', 'Took effect'] as const)
      : applied
        ? (['warn', 'Took effect, flagged'] as const)
        : (['bad', 'Stopped'] as const);
  return (
    <Badge tone={tone} title={words(reason)}>
      {label}
    </Badge>
  );
}

function Row({ reached, agent }: { reached: Reached; agent: string }): ReactNode {
  const { slug } = useProject();
  const { task, event, at, type, by, summary, causes } = reached;
  const [cause] = causes;
  const Icon = type === 'plan' ? GitBranch : Wrench;
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-2 border-t px-4 py-2">
      <Icon role="img" aria-label={type === 'plan' ? 'Plan change' : 'Call'} className="text-faint" />
      <Link
        href={pagePaths.event(slug, task, event)}
        prefetch={false}
        className="max-w-fit rounded-xs py-0.5 font-medium hover:underline"
      >
        <AgentText text={summary || event} layout="line" />
      </Link>
      <EffectBadge {...reached} />
      <div className="col-span-2 col-start-2 flex flex-wrap items-center gap-x-1.5 text-faint text-xs">
        by <AgentText text={by} layout="line" className="max-w-40! text-soft" /> in{' '}
        <AgentText text={task} layout="line" className="max-w-36! text-soft 2xl:max-w-64!" /> ·
        {cause && (
          <>
            <Link href={pagePaths.event(slug, task, cause.id)} prefetch={false} className="link py-1">
              {cause.from === agent ? (
                'on its message'
              ) : (
                <>
                  relayed by <AgentText text={cause.from ?? ''} />
                </>
              )}
            </Link>
            {cause.trust !== 'principal' && <VerificationBadge verification={cause.verification} />}
            <AttributionBadge cause={cause} />
          </>
        )}
        <span className="ml-auto">
          <Time at={at} format="ago" />
        </span>
      </div>
    </li>
  );
}

export function Reach({
  agent: { id, record },
  reach: { items, next },
}: {
  agent: AgentSummary;
  reach: Page<Reached>;
}): ReactNode {
  const [busy, startTransition] = useTransition();
  const [filters, setFilters] = useQueryStates(reachFilters, { shallow: false, startTransition });
  return (
    <Section
      title="Reach"
      note={`Plan changes and calls that rest on its word, directly or by relay: ${formatCount(record.reach)}, of which ${formatCount(record.applied)} took effect.`}
    >
      {record.reach > 0 && (
        <div className="flex flex-wrap gap-2">
          {FILTERS.map(({ name, label, choices }) => (
            <Segmented<string>
              key={name}
              label={label}
              value={filters[name] ?? 'any'}
              segments={Object.entries(choices).map(([value, text]) => ({ value, label: text }))}
              onChange={(value) => setFilters({ [name]: value === 'any' ? null : value, cursor: null })}
            />
          ))}
          {filters.by && (
            <Button
              title="Show those of every agent"
              className="max-w-64"
              onClick={() => setFilters({ by: null, cursor: null })}
            >
              <span className="text-faint">By</span> <AgentText text={filters.by} layout="line" /> <X />
            </Button>
          )}
        </div>
      )}
      {items.length === 0 ? (
        <EmptyState icon={Radar} title={record.reach > 0 ? 'Nothing matches' : 'Nothing rests on its word'}>
          A plan change or a call is listed when its recorded causes hold this agent’s message, or a relay of one.
        </EmptyState>
      ) : (
        <div className="-m-4 mt-0">
          <ol aria-busy={busy} className={clsx('transition-opacity', busy && 'opacity-60 delay-150')}>
            {items.map((reached) => (
              <Row key={`${reached.task}\n${reached.event}`} reached={reached} agent={id} />
            ))}
          </ol>
          {(next || filters.cursor) && (
            <Pager
              cursor={filters.cursor}
              next={next}
              summary={`${plural(items.length, 'row')} on this page`}
              onPage={(cursor) => setFilters({ cursor }, { history: 'push', scroll: true })}
            />
          )}
        </div>
      )}
    </Section>
  );
}
