import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { InputFault } from '@/lib/protocol/ingestion.ts';
import { CHANNEL_LABELS } from './channels.ts';

export function FaultList({ label, faults }: { label: string; faults: InputFault[] }): ReactNode {
  return (
    <ul aria-label={label} className="divide-y rounded-md border">
      {faults.map(({ id, channel, sender, source, where, reason, count, firstAt, lastAt }) => (
        <li key={id} className="flex gap-x-4 px-3 py-2 max-sm:flex-col">
          <div className="min-w-0 flex-1">
            <AgentText text={reason} />
            <div className="mt-0.5 flex flex-wrap items-center gap-x-2 text-faint text-xs">
              <Badge>{CHANNEL_LABELS[channel]}</Badge>
              {source && <AgentText text={source} className="font-medium text-soft" />}
              {where && <AgentText text={where} />}
              {sender && (
                <span>
                  from <AgentText text={sender} />
                </span>
              )}
            </div>
          </div>
          <div className="flex shrink-0 gap-x-2 text-faint text-xs leading-5 sm:flex-col sm:items-end">
            <Time at={lastAt} format="ago" />
            {count > 1 && (
              <span>
                <b className="font-medium text-bad tabular-nums">{formatCount(count)} times</b> since{' '}
                <Time at={firstAt} format="minute" />
              </span>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
