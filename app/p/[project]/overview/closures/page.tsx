import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ListPage } from '../../list-page.tsx';
import type { ProjectPageProps } from '../../page-props.ts';

export const metadata: Metadata = { title: 'Closures' };

export default function ClosuresPage(props: ProjectPageProps): ReactNode {
  return <ListPage list="closures" {...props} />;
}
