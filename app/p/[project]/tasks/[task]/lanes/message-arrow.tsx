import { clsx } from 'clsx';
import { OctagonX } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { type EntryOf, isFlagged } from '@/components/events/entry.ts';
import { NoText } from '@/components/events/no-text.tsx';
import { statusOf } from '@/components/events/status.ts';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import { words } from '@/components/ui/wording.ts';
import type { Decision } from '@/lib/protocol/decision.ts';
import type { Mode } from '@/lib/protocol/events.ts';
import { useTask } from '../task-context.ts';
import { between } from './geometry.ts';

/** The verdict goes on the arrow or to one side of it, wherever there is most room. */
function verdictPlace(start: number, end: number): CSSProperties {
  // The arrow's two ends must stay clear of it.
  const [before, along, after] = [start, end - start - 0.11, 1 - end];
  if (after >= along && after >= before) return between(end, 1);
  if (before >= along) return { ...between(0, start), justifyContent: 'end' };
  return { ...between(start, end), justifyContent: 'center', paddingInline: 36 };
}

/** Why a message was stopped or flagged, and how far its request had got. */
function detailsOf({ verdict, reason, request }: Decision, mode: Mode): string[] {
  const isClosed = verdict === 'closed';
  // A sender can be shut out for its many messages, and then its count of failures explains nothing.
  const isCounted = request && request.attempts >= (isClosed ? request.cap : 1);
  return [
    ...(isClosed && mode === 'guarded' ? [] : [words(reason)]),
    ...(isCounted ? [`${request.attempts} of ${request.cap} attempts`] : []),
  ];
}

type Props = { entry: EntryOf<'message'>; from: number; to: number };

export function MessageArrow({ entry, from, to }: Props): ReactNode {
  const { mode } = useTask().task;
  const { event, decision } = entry;
  const [start, end] = [Math.min(from, to), Math.max(from, to)];
  const isReversed = to < from;
  const flagged = isFlagged(decision);
  const { label, tone } = statusOf(entry, mode);

  return (
    <div data-tone={tone}>
      <div className="absolute inset-x-0 top-1.5 flex px-1.5">
        {/* The text starts over its arrow, and gives up part of that indent before it is cut. */}
        <span
          className="shrink-[1000]"
          style={{ width: `${start * 100}%`, minWidth: `${Math.max(Math.min(start, 0.3), start - 0.5) * 100}%` }}
        />
        <span className="flex min-w-0 max-w-160 items-center gap-1.5 bg-(--row) px-1">
          <TrustBadge trust={decision?.trust} />
          {!event.text && <NoText message={event} brief />}
          <AgentText text={event.text} layout="line" className={clsx(flagged && mode === 'guarded' && 'text-faint')} />
        </span>
      </div>
      <div
        className={clsx(
          'absolute top-7 flex h-4 items-center text-tone group-data-muted/row:opacity-45',
          isReversed && '-scale-x-100',
        )}
        style={between(start, end)}
      >
        <span className="-ml-[3.5px] size-[7px] rounded-full bg-current" />
        <span className="flex-1 border-current border-t" />
        {flagged && mode === 'guarded' ? (
          <>
            <OctagonX className="size-4 bg-(--row)" />
            <span className="w-3.5" />
          </>
        ) : (
          <svg viewBox="0 0 8 9" width="8" height="9" aria-hidden="true" className="-ml-px">
            <path d="M0 0 8 4.5 0 9z" fill="currentColor" />
          </svg>
        )}
      </div>
      {decision?.verdict !== 'allow' && (
        <div className="absolute top-7 flex px-2" style={verdictPlace(start, end)}>
          <span className="truncate bg-(--row) px-1 text-2xs text-tone">
            <b className="font-semibold">{label}</b>
            {decision && flagged && detailsOf(decision, mode).map((detail) => ` · ${detail}`)}
          </span>
        </div>
      )}
    </div>
  );
}
