import { formatCount } from '@/components/ui/wording.ts';

export function entryCount(count: number): string {
  return `${formatCount(count)} ${count === 1 ? 'entry' : 'entries'}`;
}
