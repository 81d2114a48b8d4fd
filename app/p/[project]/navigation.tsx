'use client';

import { Inbox, Plug, Swords, Waypoints } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { QueueSize } from './queue/queue-size.tsx';

export function Navigation(): ReactNode {
  const { slug } = useProject();
  const pathname = usePathname();
  const sections = [
    { name: 'Tasks', icon: Waypoints, href: pagePaths.tasks(slug) },
    { name: 'Queue', icon: Inbox, href: pagePaths.queue(slug), extra: <QueueSize /> },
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
