import { Waypoints } from 'lucide-react';
import dynamic from 'next/dynamic';
import Link from 'next/link';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { SectionPager } from '@/components/table/pager.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { Influence } from '@/lib/protocol/agent-views.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page } from '@/lib/protocol/views.ts';

const InfluenceGraph = dynamic(() => import('./influence-graph.tsx'), { loading: () => <Skeleton lines={3} /> });

const state = { measure: parseAsStringLiteral(['reach', 'messages']).withDefault('reach'), pairs: parseAsString };

function EdgeRow({ edge }: { edge: Influence }): ReactNode {
  const { slug } = useProject();
  const { from, to } = edge;
  const messages = `${pagePaths.messages(slug)}?${new URLSearchParams({ agent: from, counterpart: to })}`;
  const reach = `${pagePaths.agent(slug, from)}?${new URLSearchParams({ by: to })}`;
  const figures: [name: string, count: number, href: string][] = [
    ['reach', edge.reach, reach],
    ['relayed', edge.relayed, `${reach}&via=relay`],
    ['messages', edge.messages, messages],
    ['refuted', edge.refuted, `${messages}&verification=refuted`],
  ];
  return (
    <tr className="border-t">
      {[from, to].map((id) => (
        <td key={id} className="pr-2">
          <Link
            href={pagePaths.agent(slug, id)}
            prefetch={false}
            className="block rounded-xs py-1.5 font-medium hover:underline"
          >
            <AgentText text={id} layout="line" />
          </Link>
        </td>
      ))}
      {figures.map(([name, count, href]) => (
        <td key={name} className="text-end text-faint tabular-nums max-sm:even:hidden">
          {count === 0 ? (
            0
          ) : (
            <Link href={href} prefetch={false} className="link inline-block min-w-6 py-1">
              {formatCount(count)}
            </Link>
          )}
        </td>
      ))}
    </tr>
  );
}

/** Of the whole project, or to and from one agent. */
export function InfluenceSection({ agent }: { agent?: string }): ReactNode {
  const [{ measure, pairs }, setState] = useQueryStates(state);
  const path = apiPath(['influence'], { agent, by: measure, cursor: pairs, limit: 50 });
  const { data, error } = useApi<Page<Influence>>(path);
  // Until some change rests on anyone's word, messages are all there is to draw.
  const by = data?.items[0]?.reach === 0 ? 'messages' : measure;
  return (
    <Section
      title="Who influences whom"
      aside={
        <Segmented
          label="Measure"
          value={measure}
          segments={[
            { value: 'reach', label: 'By reach' },
            { value: 'messages', label: 'By messages' },
          ]}
          onChange={(value) => setState({ measure: value, pairs: null })}
        />
      }
    >
      {error && <Notice tone="bad">{error.message}</Notice>}
      {!data && !error && <Skeleton lines={5} />}
      {data?.items.length === 0 && (
        <EmptyState icon={Waypoints} title="No messages between agents yet">
          The graph grows as agents write to each other.
        </EmptyState>
      )}
      {data && data.items.length > 0 && (
        <>
          <InfluenceGraph edges={data.items} by={by} focus={agent} hasMore={data.next !== null} />
          <table aria-label="Influence" className="w-full table-fixed">
            <thead>
              <tr className="caption *:h-7 *:font-medium">
                <th className="text-start">From</th>
                <th className="text-start">To</th>
                {['Reach', 'By relay', 'Messages', 'Refuted'].map((name) => (
                  <th key={name} className="w-18 text-end sm:w-24 max-sm:even:hidden">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {data.items.map((edge) => (
                <EdgeRow key={`${edge.from}\n${edge.to}`} edge={edge} />
              ))}
            </tbody>
          </table>
        </>
      )}
      <SectionPager
        cursor={pairs}
        next={data?.next ?? null}
        summary={`${plural(data?.items.length ?? 0, 'pair')} on this page`}
        onPage={(page) => setState({ pairs: page })}
      />
    </Section>
  );
}
