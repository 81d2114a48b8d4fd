import { type ReactNode, useMemo, useState } from 'react';
import { LongText } from '@/components/agent-text/long-text.tsx';
import { MarkedText } from '@/components/agent-text/marked-text.tsx';
import { highlightsOf } from '@/components/timeline/highlights.ts';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { Subject } from '@/lib/guard/text/ties.ts';
import { useTask } from '../task-context.ts';

/** A text up to the one length is shown whole. Past the other, marking all of it would freeze the page. */
const [SHORT, VAST] = [600, 100_000];

/** A likely cause's text, with the words that tie it to the change. Of a long one, the passage that does. */
export function TiedText({ text, subjects }: { text: string; subjects: Subject[] }): ReactNode {
  const goal = useTask().task.goal ?? '';
  const { marks, passage } = useMemo(() => highlightsOf(text, subjects, goal), [text, subjects, goal]);
  const [isWhole, setWhole] = useState(false);
  if (!passage) {
    return (
      <>
        <LongText text={text} limit={SHORT} />
        <p className="text-faint text-xs italic">It shares no words with the change.</p>
      </>
    );
  }
  if (text.length <= SHORT) return <MarkedText text={text} marks={marks} />;
  return (
    <div>
      {isWhole && text.length > VAST ? (
        <LongText text={text} limit={VAST} />
      ) : (
        <MarkedText text={text} marks={marks} within={isWhole ? undefined : passage} />
      )}
      <p className="flex flex-wrap items-baseline gap-x-2 text-faint text-xs">
        {!isWhole && `The passage at character ${formatCount(passage.start + 1)}.`}
        <button type="button" className="link py-1" onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show only the passage' : `Show all ${plural(text.length, 'character')}`}
        </button>
      </p>
    </div>
  );
}
