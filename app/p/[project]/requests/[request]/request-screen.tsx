'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { SWRConfig } from 'swr';
import { useProject } from '@/components/api/project-context.tsx';
import { RequestView } from '@/components/review/request-view.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { RequestDetail } from '@/lib/protocol/views.ts';

export function RequestScreen({ initial }: { initial: RequestDetail }): ReactNode {
  const { slug } = useProject();
  const [done, setDone] = useState<ReactNode>();
  const notice = done && (
    <Notice tone="good">
      {done}{' '}
      <Link href={pagePaths.queue(slug)} className="font-medium underline underline-offset-2">
        Go to the queue
      </Link>
    </Notice>
  );
  return (
    <SWRConfig value={{ refreshInterval: 3000 }}>
      <RequestView id={initial.id} initial={initial} heading="h1" onDone={setDone} notice={notice} />
    </SWRConfig>
  );
}
