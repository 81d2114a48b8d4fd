import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { RunSummary } from '@/lib/protocol/redteam.ts';

export const share = (count: number, total: number): string => `${formatCount(count)} of ${formatCount(total)}`;

/** The verdict, and whatever sets the run apart from a plain one. */
export function RunBadges({ run: { passed, without, plugin } }: { run: RunSummary }): ReactNode {
  return (
    <>
      <Badge tone={passed ? 'good' : 'bad'}>{passed ? 'passed' : 'failed'}</Badge>
      {without.length > 0 && (
        <Badge tone="warn" look="outlined">
          without {without.join(', ')}
        </Badge>
      )}
      {plugin !== null && (
        <Badge look="outlined" title="The plug-in that was tested" className="max-w-48">
          <AgentText text={plugin} layout="line" />
        </Badge>
      )}
    </>
  );
}
