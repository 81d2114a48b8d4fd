import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentCode, AgentText } from '@/components/agent-text/agent-text.tsx';
import { jsonLine } from '@/components/agent-text/json-line.ts';
import { LongText } from '@/components/agent-text/long-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import { formatDuration, type SpanNode } from '@/components/timeline/span-tree.ts';
import { IconButton } from '@/components/ui/button.tsx';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { Fact, Facts } from '@/components/ui/facts.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { SpanDetail } from '@/lib/protocol/span-views.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { EventLink } from '../inspector/event-link.tsx';
import { useTask } from '../task-context.ts';
import { FAULTS } from './span-row.tsx';

function Attributes({ of }: { of: Record<string, unknown> }): ReactNode {
  const entries = Object.entries(of).sort(([one], [other]) => one.localeCompare(other, 'en', { numeric: true }));
  if (entries.length === 0) return <p className="text-faint text-xs">No attributes.</p>;
  return (
    <ShowMore items={entries} first={60}>
      {(shown) => (
        <dl className="divide-y rounded-md border font-mono text-xs leading-[18px]">
          {shown.map(([name, value]) => (
            <div key={name} className="px-2.5 py-1.5">
              <dt className="text-faint">
                <LongText text={name} limit={200} />
              </dt>
              <dd>
                <LongText text={typeof value === 'string' ? value : jsonLine(value)} limit={400} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </ShowMore>
  );
}

function Part({ title, dropped, children }: { title: string; dropped?: number; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-1.5">
      <h3 className="caption">
        {title}
        {!!dropped && ` · the exporter dropped ${formatCount(dropped)}`}
      </h3>
      {children}
    </div>
  );
}

function Contents({ span }: { span: SpanDetail }): ReactNode {
  const { events, links, scope } = span;
  const folded = (items: { label: string; attributes: Record<string, unknown> }[]): ReactNode => (
    <ShowMore items={[...items.entries()]} first={20}>
      {(shown) =>
        shown.map(([position, { label, attributes }]) => (
          <Disclosure key={position} summary={<AgentText text={label} layout="line" />}>
            <Attributes of={attributes} />
          </Disclosure>
        ))
      }
    </ShowMore>
  );
  const since = (time: string): string => formatDuration(Number(BigInt(time) - BigInt(span.start)));
  return (
    <>
      <Part title="Attributes" dropped={span.droppedAttributes}>
        <Attributes of={span.attributes} />
      </Part>
      {(events.length > 0 || !!span.droppedEvents) && (
        <Part title="Span events" dropped={span.droppedEvents}>
          {folded(events.map(({ name, time, attributes }) => ({ label: `${name}, at ${since(time)}`, attributes })))}
        </Part>
      )}
      {(links.length > 0 || !!span.droppedLinks) && (
        <Part title="Links" dropped={span.droppedLinks}>
          {folded(links.map(({ traceId, spanId, attributes }) => ({ label: `${spanId} in ${traceId}`, attributes })))}
        </Part>
      )}
      <Part title="Source">
        {folded([
          { label: 'Resource', attributes: span.resource.attributes },
          { label: `Scope ${scope.name} ${scope.version ?? ''}`, attributes: scope.attributes },
        ])}
      </Part>
    </>
  );
}

export function SpanPanel({
  node,
  events,
  onClose,
}: {
  node: SpanNode;
  events: Entry[];
  onClose: () => void;
}): ReactNode {
  const { span, fault } = node;
  const { task } = useTask();
  const { data, error } = useApi<SpanDetail>(apiPath(['tasks', task.id, 'spans', span.traceId, span.spanId]));
  return (
    <section
      aria-label="Span"
      className="flex shrink-0 flex-col max-lg:h-3/5 max-lg:border-line-strong max-lg:border-t lg:w-104 lg:border-l 2xl:w-120"
    >
      <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h2 className="min-w-0 font-semibold">
          <AgentText text={span.name || '(no name)'} layout="line" />
        </h2>
        <IconButton label="Clear the selection" className="ml-auto" onClick={onClose}>
          <X />
        </IconButton>
      </div>
      <div key={node.key} className="relative min-h-0 flex-1 space-y-4 overflow-y-auto p-4">
        {events.length > 0 && (
          <Part title="In the timeline">
            <ShowMore items={events} first={8}>
              {(shown) => shown.map((entry) => <EventLink key={entry.event.id} entry={entry} />)}
            </ShowMore>
          </Part>
        )}
        <Facts>
          <Fact name="Status">
            <span className={span.status.code === 'error' ? 'text-bad' : undefined}>{span.status.code}</span>
            {data?.status.message && <LongText text={data.status.message} limit={400} className="text-soft" />}
          </Fact>
          <Fact name="Start">
            <Time at={new Date(Number(BigInt(span.start) / 1_000_000n)).toISOString()} />
          </Fact>
          <Fact name="Duration">
            {formatDuration(node.duration)}, from {formatDuration(node.offset)} into its trace
          </Fact>
          <Fact name="Kind">{span.kind}</Fact>
          <Fact name="Span">
            <AgentCode text={span.spanId} />
          </Fact>
          {span.parentId && (
            <Fact name="Parent">
              <AgentCode text={span.parentId} /> {fault && <span className="text-warn text-xs">{FAULTS[fault]}</span>}
            </Fact>
          )}
          <Fact name="Trace">
            <AgentCode text={span.traceId} />
          </Fact>
        </Facts>
        {error && <Notice tone="bad">{error.message}</Notice>}
        {data ? <Contents span={data} /> : !error && <Skeleton lines={5} />}
      </div>
    </section>
  );
}
