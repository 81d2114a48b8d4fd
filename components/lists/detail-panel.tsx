'use client';

import { X } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { columnsOf, type ListName } from '@/lib/protocol/lists/columns.ts';
import type { ListRow } from '@/lib/protocol/lists/schemas.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { EntryDetail } from '@/lib/protocol/views.ts';
import { apiPath } from '../api/api-path.ts';
import { useProject } from '../api/project-context.tsx';
import { useApi } from '../api/use-api.ts';
import { buttonClass, IconButton } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Skeleton } from '../ui/skeleton.tsx';
import { Time } from '../ui/time.tsx';
import { CellValue } from './cells.tsx';
import { EntryContent } from './entry-content.tsx';

type Props = {
  list: ListName;
  task: string;
  event: string;
  request: string | null;
  /** Missing if the row is not on this page. */
  row?: ListRow;
  search: string | null;
  onClose: () => void;
};

export function DetailPanel({ list, task, event, request, row, search, onClose }: Props): ReactNode {
  const { slug } = useProject();
  const router = useRouter();
  const { data: entry, error } = useApi<EntryDetail>(apiPath(['tasks', task, 'events', event]));
  const inTimeline = (id: string): string => pagePaths.event(slug, task, id);
  useHotkeys('t', () => router.push(inTimeline(event)), [task, event]);
  // A menu that closes on Escape has used the key.
  useHotkeys('escape', onClose, { ignoreEventWhen: ({ defaultPrevented }) => defaultPrevented });

  return (
    <aside aria-label="Details" className="flex min-w-0 flex-1 flex-col md:w-[min(30rem,45%)] md:flex-none md:border-l">
      <div className="flex items-center gap-2 border-b py-2 pr-2 pl-4">
        <Link href={inTimeline(event)} prefetch={false} aria-keyshortcuts="t" title="T" className={buttonClass()}>
          Open in timeline
        </Link>
        {request && (
          <Link href={pagePaths.request(slug, encodeURIComponent(request))} prefetch={false} className={buttonClass()}>
            Open request
          </Link>
        )}
        <IconButton label="Close details" className="ml-auto" onClick={onClose}>
          <X />
        </IconButton>
      </div>
      <div
        key={`${task} ${event}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus
        tabIndex={0}
        className="min-h-0 flex-1 divide-y overflow-y-auto -outline-offset-2 *:p-4"
      >
        <div className="space-y-3">
          {entry && <EntryContent entry={entry} mode={row?.mode} search={search} inTimeline={inTimeline} />}
          {error && <Notice tone="bad">{error.message}</Notice>}
          {!entry && !error && <Skeleton lines={3} />}
        </div>
        {row && (
          <dl className="grid grid-cols-[6rem_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1.5">
            {columnsOf(list)
              .filter(({ id }) => id !== 'text' && row[id] !== undefined)
              .map(({ id, label }) => (
                <div key={id} className="contents">
                  <dt className="text-faint text-xs">{label}</dt>
                  <dd className="[&_.text-faint]:text-ink">
                    {id === 'at' ? <Time at={row.at} /> : <CellValue row={row} id={id} />}
                  </dd>
                </div>
              ))}
          </dl>
        )}
      </div>
    </aside>
  );
}
