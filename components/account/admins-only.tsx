import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '../ui/empty-state.tsx';
import { PageBar } from '../ui/page-bar.tsx';

export function AdminsOnly({ title }: { title: string }): ReactNode {
  return (
    <>
      <PageBar title={title} />
      <EmptyState icon={Lock} title="For admins">
        Only an admin of this project can open this page. The members page says who they are.
      </EmptyState>
    </>
  );
}
