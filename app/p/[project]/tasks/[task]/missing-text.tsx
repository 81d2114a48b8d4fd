import { type ReactNode, useMemo } from 'react';
import { AgentCode } from '@/components/agent-text/agent-text.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { plural } from '@/components/ui/wording.ts';
import { spanMetaOf } from '@/lib/protocol/span.ts';
import { useTask } from './task-context.ts';

const MOST_SETTINGS = 3;

/** Says once for the whole task that its trace left messages without text, and what would have recorded it. */
export function MissingTextNotice({ className }: { className?: string }): ReactNode {
  const { entries } = useTask().history;
  const textless = useMemo(
    () => entries.flatMap(({ event }) => (event.type === 'message' && spanMetaOf(event)?.missingText) || []),
    [entries],
  );
  const settings = useMemo(
    () => [...new Set(entries.flatMap(({ event }) => spanMetaOf(event)?.missingText || []))],
    [entries],
  );
  if (settings.length === 0) return null;
  return (
    <div className={className}>
      <Notice tone="warn">
        <b className="font-semibold">
          This trace has no message text{textless.length > 0 && ` for ${plural(textless.length, 'message')}`}.
        </b>{' '}
        Without it, causes can only be guessed from their order. The setting that records it:{' '}
        <AgentCode text={settings.slice(0, MOST_SETTINGS).join('; ')} />
      </Notice>
    </div>
  );
}
