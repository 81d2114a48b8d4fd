import { Inbox, SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { useProject } from '../api/project-context.tsx';
import { Button, buttonClass } from '../ui/button.tsx';
import { EmptyState } from '../ui/empty-state.tsx';

/** `onClear` is set if anything is filtered, and `onMore` if the search stopped before the start of the record. */
type Props = { noun: string; search: boolean; onClear?: () => void; onMore?: () => void };

export function NoRows({ noun, search, onClear, onMore }: Props): ReactNode {
  const { slug } = useProject();
  if (onMore) {
    return (
      <EmptyState icon={SearchX} title="No match so far" action={<Button onClick={onMore}>Search further back</Button>}>
        Many {noun}s have these words, so they are checked a part at a time. A rarer word makes it quicker.
      </EmptyState>
    );
  }
  if (onClear) {
    return (
      <EmptyState icon={SearchX} title={`No ${noun} matches`} action={<Button onClick={onClear}>Clear filters</Button>}>
        {search
          ? 'Search looks for whole words, whatever their case and accents.'
          : 'Nothing passes all of these filters.'}
      </EmptyState>
    );
  }
  const connect = (
    <Link href={pagePaths.connect(slug)} className={buttonClass()}>
      Connect agents or import a run
    </Link>
  );
  return (
    <EmptyState icon={Inbox} title={`No ${noun}s yet`} action={connect}>
      The {noun}s of every task in this project will be listed here.
    </EmptyState>
  );
}
