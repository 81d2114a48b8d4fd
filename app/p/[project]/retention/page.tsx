import type { Metadata } from 'next';
import { createLoader, parseAsString } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi, readProject } from '@/components/api/server-api.ts';
import { PagedColumn } from '@/components/table/paged-column.tsx';
import { paging } from '@/components/table/paging.ts';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { Erasure, Hold, Retention } from '@/lib/protocol/erasure.ts';
import type { Page } from '@/lib/protocol/views.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { ErasureList } from './erasure-list.tsx';
import { HoldList } from './hold-list.tsx';
import { RetentionSetting } from './retention-setting.tsx';

export const metadata: Metadata = { title: 'Retention' };

export default async function RetentionPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const { slug } = await readProject((await params).project);
  const { task, cursor } = await createLoader({ ...paging, task: parseAsString })(searchParams);
  const [retention, holds, erasures] = await Promise.all([
    readApi<Retention>(slug, apiPath(['retention'])),
    readApi<Page<Hold>>(slug, apiPath(['holds'])),
    readApi<Page<Erasure>>(slug, apiPath(['erasures'], { task, cursor, limit: 50 })),
  ]);
  return (
    <>
      <PageBar title="Retention" />
      <PagedColumn summary={plural(erasures.items.length, 'erasure')} next={erasures.next}>
        <RetentionSetting retention={retention} isHeld={holds.items.some((hold) => hold.task === undefined)} />
        <HoldList first={holds} />
        <ErasureList erasures={erasures.items} task={task} />
      </PagedColumn>
    </>
  );
}
