import { clsx } from 'clsx';
import { ChevronDown, ChevronRight, UserRound } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useMayReview } from '@/components/api/use-may-review.ts';
import { RequestStateBadge } from '@/components/events/badges.tsx';
import { RequestName, RequestTarget } from '@/components/events/request-name.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Time } from '@/components/ui/time.tsx';
import type { QueueGroup, QueueItem } from '@/lib/protocol/queue.ts';
import { countText } from './queue-size.tsx';
import type { Picks } from './use-picks.ts';
import type { Queue } from './use-queue.ts';

type RowProps = {
  pick: { label: string; checked: boolean; toggle: () => void };
  current?: boolean;
  expanded?: boolean;
  onOpen: () => void;
  title: ReactNode;
  at: string;
  children?: ReactNode;
};

function Row({ pick, current, expanded, onOpen, title, at, children }: RowProps): ReactNode {
  const mayReview = useMayReview();
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (current) button.current?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  return (
    <div className={clsx('flex', current ? 'bg-selected' : 'hover:bg-canvas', !mayReview && 'pl-4')}>
      {mayReview && (
        <label className="flex w-10 shrink-0 cursor-pointer justify-center pt-[11px]">
          <input
            type="checkbox"
            aria-label={pick.label}
            checked={pick.checked}
            onChange={pick.toggle}
            className="size-3.5 accent-accent-solid"
          />
        </label>
      )}
      <button
        ref={button}
        type="button"
        aria-current={current || undefined}
        aria-expanded={expanded}
        onClick={onOpen}
        className="min-w-0 flex-1 space-y-0.5 py-2 pr-3 text-start -outline-offset-2"
      >
        <span className="flex items-center gap-1.5">
          {title}
          <span className="ml-auto pl-1 text-faint text-xs">
            <Time at={at} format="ago" />
          </span>
        </span>
        {children && <span className="flex items-center gap-1.5 text-soft text-xs">{children}</span>}
      </button>
    </div>
  );
}

function Standing({ item: { needs, mode, state, task, assignment } }: { item: QueueItem }): ReactNode {
  return (
    <>
      {needs === 'verification' && <Badge tone="info">Unverified</Badge>}
      {needs === 'review' && (mode === 'guarded' ? <RequestStateBadge state={state} /> : <Badge>Would close</Badge>)}
      <AgentText text={task} layout="line" />
      {assignment && (
        <span className={clsx('ml-auto flex max-w-28 shrink-0 items-center gap-1', assignment.mine && 'text-accent')}>
          <UserRound /> <span className="sr-only">Assigned to</span>
          <AgentText text={assignment.mine ? 'You' : assignment.to.name} layout="line" />
        </span>
      )}
    </>
  );
}

type Props = { queue: Queue; picks: Picks };

function ItemRow({ queue, picks, item, alone }: Props & { item: QueueItem; alone?: boolean }): ReactNode {
  const checked = picks.items.some(({ id }) => id === item.id);
  return (
    <Row
      pick={{ label: `Pick the request in ${item.task}`, checked, toggle: () => picks.toggle(item) }}
      current={item.id === queue.selected?.id}
      onOpen={() => queue.select(item)}
      at={item.queuedAt}
      title={
        alone ? <RequestName request={item} layout="line" /> : <RequestTarget target={item.target} layout="line" />
      }
    >
      <Standing item={item} />
    </Row>
  );
}

function Group({ queue, picks, group }: Props & { group: QueueGroup }): ReactNode {
  const { peer, oldest, count, more } = group;
  if (count <= 1) return <ItemRow queue={queue} picks={picks} item={oldest} alone />;
  const expanded = peer === queue.selected?.peer;
  const checked = picks.items.some((item) => item.peer === peer);
  return (
    <>
      <Row
        pick={{ label: `Pick all from ${peer}`, checked, toggle: () => void picks.togglePeer.run(oldest) }}
        expanded={expanded}
        onOpen={() => queue.select(oldest)}
        at={oldest.queuedAt}
        title={
          <>
            <AgentText text={peer} layout="line" className="font-medium" />
            <Badge look="outlined">{countText(group)} requests</Badge>
            {expanded ? <ChevronDown className="text-faint" /> : <ChevronRight className="text-faint" />}
          </>
        }
      >
        {!expanded && <Standing item={oldest} />}
      </Row>
      {expanded && (
        <ul className="relative ml-5 max-h-76 overflow-y-auto border-l">
          {queue.rowsOf(group).map((item) => (
            <li key={item.id}>
              <ItemRow queue={queue} picks={picks} item={item} />
            </li>
          ))}
          {more && <li className="px-3 py-2 text-faint text-xs">Later ones appear as these are reviewed.</li>}
        </ul>
      )}
    </>
  );
}

export function QueueList({ queue, picks }: Props): ReactNode {
  return (
    <ul aria-label="Queue" className="divide-y border-b empty:hidden">
      {queue.groups?.items.map((group) => (
        <li key={group.peer}>
          <Group queue={queue} picks={picks} group={group} />
        </li>
      ))}
    </ul>
  );
}
