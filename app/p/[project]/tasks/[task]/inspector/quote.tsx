import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { LongText } from '@/components/agent-text/long-text.tsx';
import type { EntryOf } from '@/components/events/entry.ts';
import { MessageFacts } from '@/components/events/message-facts.tsx';
import { Route } from '@/components/events/route.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { EXCERPT_LENGTH } from '../entry-pages.ts';
import { useTask } from '../task-context.ts';
import { useWhole } from './use-whole.ts';

type Props = {
  entry: EntryOf<'message'>;
  badges: ReactNode;
  dashed?: boolean /** Leaves out the claim, ask and evidence. */;
  brief?: boolean;
};

/** A message within a chain. */
export function Quote({ entry, badges, dashed, brief }: Props): ReactNode {
  const { select } = useTask();
  const [expanded, setExpanded] = useState(false);
  const { detail, error } = useWhole(entry, expanded);
  const message = detail?.event.type === 'message' ? detail.event : entry.event;
  const isCut = !detail && entry.excerpted && message.text.length >= EXCERPT_LENGTH - 1;
  return (
    <div className={clsx('space-y-1.5 rounded-md border px-2.5 py-2', dashed && 'border-line-strong border-dashed')}>
      <div className="flex flex-wrap items-center gap-x-1.5 gap-y-1">
        <button
          type="button"
          title="Show in the timeline"
          className="mr-auto flex min-w-0 rounded hover:underline"
          onClick={() => select(message.id)}
        >
          <Route from={message.from} to={message.to} />
        </button>
        <span className="flex gap-1.5">{badges}</span>
      </div>
      <LongText text={isCut ? `${message.text.replace(/…$/, '')}…` : message.text} limit={1500} />
      {isCut && (
        <button type="button" className="link text-xs" onClick={() => setExpanded(true)}>
          Read on
        </button>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {!brief && <MessageFacts message={message} />}
    </div>
  );
}
