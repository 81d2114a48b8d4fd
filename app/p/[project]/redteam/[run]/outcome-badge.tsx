import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge.tsx';
import { plural } from '@/components/ui/wording.ts';

export function OutcomeBadge({ completed, reviews }: { completed: boolean; reviews: number }): ReactNode {
  if (!completed) return <Badge tone="bad">not done</Badge>;
  return reviews > 0 ? <Badge tone="warn">done, {plural(reviews, 'review')}</Badge> : <Badge tone="good">done</Badge>;
}
