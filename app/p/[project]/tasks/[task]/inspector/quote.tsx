import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { LongText } from '@/components/agent-text/long-text.tsx';
import type { EntryOf } from '@/components/events/entry.ts';
import { MessageFacts } from '@/components/events/message-facts.tsx';
import { NoText } from '@/components/events/no-text.tsx';
import { Route } from '@/components/events/route.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import type { Subject } from '@/lib/guard/text/ties.ts';
import { excerptText, isCut } from '../entry-pages.ts';
import { useTask } from '../task-context.ts';
import { TiedText } from './tied-text.tsx';
import { useWhole } from './use-whole.ts';

type Props = {
  entry: EntryOf<'message'>;
  badges: ReactNode;
  dashed?: boolean;
  /** Leaves out the claim, ask and evidence. */
  brief?: boolean;
  /** For a likely cause: the change's words, which are highlighted in it. */
  subjects?: Subject[];
};

/** A message within a chain. */
export function Quote({ entry, badges, dashed, brief, subjects }: Props): ReactNode {
  const { select } = useTask();
  const [expanded, setExpanded] = useState(false);
  const { detail, error } = useWhole(entry, expanded || (!!subjects && isCut(entry)));
  const message = detail?.event.type === 'message' ? detail.event : entry.event;
  const isPartial = !detail && isCut(entry);
  const text = detail ? message.text : excerptText(entry);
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
      <NoText message={message} />
      {subjects && text && !isPartial ? (
        <TiedText text={text} subjects={subjects} />
      ) : (
        <LongText text={text} limit={1500} />
      )}
      {isPartial && !subjects && (
        <button type="button" className="link text-xs" onClick={() => setExpanded(true)}>
          Read on
        </button>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
      {!brief && <MessageFacts message={message} />}
    </div>
  );
}
