'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { LinkProgress } from '@/components/ui/link-progress.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { QueueSize } from '../queue/queue-size.tsx';
import { type Section, sectionGroupsFor } from './sections.ts';

function SectionLink({
  section: { name, icon: Icon, path },
  onFollow,
}: {
  section: Section;
  onFollow: () => void;
}): ReactNode {
  const href = path(useProject().slug);
  return (
    <Link
      href={href}
      prefetch={false}
      onClick={onFollow}
      aria-current={usePathname().startsWith(href) ? 'page' : undefined}
      className="flex h-10 items-center gap-2 rounded-md px-2 font-medium text-soft hover:bg-line/50 hover:text-ink aria-[current]:bg-line aria-[current]:text-ink lg:h-7"
    >
      <Icon className="text-faint" />
      <span className="grow">{name}</span>
      {path === pagePaths.queue && <QueueSize />}
      <LinkProgress />
    </Link>
  );
}

export function Navigation({ onFollow }: { onFollow: () => void }): ReactNode {
  return (
    <nav aria-label="Sections" className="flex min-h-0 grow flex-col gap-3 overflow-y-auto px-2 py-1">
      {sectionGroupsFor(useProject().role).map(({ heading, sections }) => (
        <div key={heading ?? ''} className="flex flex-col gap-px">
          {heading && <p className="caption px-2 pb-0.5">{heading}</p>}
          {sections.map((section) => (
            <SectionLink key={section.name} section={section} onFollow={onFollow} />
          ))}
        </div>
      ))}
    </nav>
  );
}
