import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ListPage } from '../list-page.tsx';
import type { ProjectPageProps } from '../page-props.ts';

export const metadata: Metadata = { title: 'Plan changes' };

export default function PlanChangesPage(props: ProjectPageProps): ReactNode {
  return <ListPage list="plan-changes" {...props} />;
}
