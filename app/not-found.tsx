import { SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { buttonClass } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';

export default function NotFound(): ReactNode {
  const home = (
    <Link href="/" prefetch={false} className={buttonClass()}>
      Go to the start
    </Link>
  );
  return (
    <EmptyState icon={SearchX} title="Not found" action={home}>
      There is nothing at this address, or it belongs to a project that you cannot see.
    </EmptyState>
  );
}
