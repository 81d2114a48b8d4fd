import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import { asQuery, type TimeState, timeParsers } from '@/components/lists/list-state.ts';
import type { Overview } from '@/lib/protocol/lists/schemas.ts';
import type { QueueStatus } from '@/lib/protocol/queue.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { OverviewScreen } from './overview-screen.tsx';

export const metadata: Metadata = { title: 'Overview' };

const loadTime = createLoader(timeParsers);

export default async function OverviewPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, asked] = await Promise.all([params, loadTime(searchParams)]);
  const read = async (time: TimeState): Promise<{ time: TimeState; overview: Overview }> => ({
    time,
    overview: await readApi<Overview>(project, apiPath(['overview'], asQuery(time))),
  });
  const isChosen = Object.values(asked).some(Boolean);
  const [first, queue] = await Promise.all([
    read(isChosen ? asked : { ...asked, range: '24h' }),
    readApi<QueueStatus>(project, apiPath(['queue', 'status'])),
  ]);
  // Imported runs keep their own times, so a project may have nothing recent.
  const widened = !isChosen && first.overview.inside === 0 && first.overview.outside > 0;
  return (
    <OverviewScreen {...(widened ? await read({ ...asked, range: 'all' }) : first)} queue={queue} widened={widened} />
  );
}
