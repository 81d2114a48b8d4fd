'use client';

import { Inbox, Plug, Swords, Waypoints } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page, RequestSummary } from '@/lib/protocol/views.ts';
import { QUEUE_PATH } from './requests/queue.ts';

function QueueSize({ pathname }: { pathname: string }): ReactNode {
  const { data: queue, mutate } = useApi<Page<RequestSummary>>(QUEUE_PATH, { revalidateOnMount: false });
  // biome-ignore lint/correctness/useExhaustiveDependencies: the bar outlives its pages, so each new page counts again
  useEffect(() => void mutate(), [pathname, mutate]);
  if (!queue?.items.length) return null;
  return (
    <Badge tone="accent" title="Waiting for a reviewer">
      {queue.items.length}
      {queue.next && '+'}
    </Badge>
  );
}

export function Navigation(): ReactNode {
  const { slug } = useProject();
  const pathname = usePathname();
  const sections = [
    { name: 'Tasks', icon: Waypoints, href: pagePaths.tasks(slug) },
    { name: 'Requests', icon: Inbox, href: pagePaths.requests(slug), extra: <QueueSize pathname={pathname} /> },
    { name: 'Red team', icon: Swords, href: pagePaths.redteamRuns(slug), minor: true },
    { name: 'Connect', icon: Plug, href: pagePaths.connect(slug), minor: true },
  ];
  return (
    <nav aria-label="Sections" className="mr-auto flex shrink-0 gap-0.5 sm:ml-1 sm:border-l sm:pl-2">
      {sections.map(({ name, icon: Icon, href, extra, minor }) => (
        <Link
          key={name}
          href={href}
          aria-current={pathname.startsWith(href) ? 'page' : undefined}
          className="flex h-7 items-center gap-1.5 rounded-md px-2 font-medium text-faint hover:text-ink aria-[current]:bg-line/70 aria-[current]:text-ink"
        >
          <Icon className={minor ? undefined : 'max-sm:hidden'} />
          <span className={minor ? 'max-sm:sr-only' : undefined}>{name}</span>
          {extra}
        </Link>
      ))}
    </nav>
  );
}
