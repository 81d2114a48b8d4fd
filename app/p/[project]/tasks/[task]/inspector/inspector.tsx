import { clsx } from 'clsx';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentCode, AgentText } from '@/components/agent-text/agent-text.tsx';
import { ByWhom } from '@/components/erasure/by-whom.tsx';
import { isEntryOf, isNote } from '@/components/events/entry.ts';
import { type Change, isSubstantial } from '@/components/timeline/history.ts';
import { IconButton } from '@/components/ui/button.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { capitalised, formatCount } from '@/components/ui/wording.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { EventErasureControl } from '../erasure/controls.tsx';
import { useTask } from '../task-context.ts';
import { ChangeList } from './change-list.tsx';
import { EventChain } from './event-chain.tsx';
import { EventRecord } from './event-record.tsx';
import { TaskRequests } from './task-requests.tsx';
import { useWhole } from './use-whole.ts';

function titleOf(entry: Entry | undefined): string {
  if (!entry) return 'Event';
  if (isEntryOf('plan', entry)) return isSubstantial(entry) ? 'Plan change' : 'Status tick';
  return isNote(entry) ? 'Note' : capitalised(entry.event.type);
}

function StepInQuestion({ change, step }: { change: Change; step: string }): ReactNode {
  const { select } = useTask();
  const diff = change.decision?.diff ?? [];
  const operation = diff.find((each) => each.step === step && each.suspects);
  if (!operation || diff.length < 2) return null;
  return (
    <p className="flex items-baseline gap-1.5 whitespace-nowrap text-faint text-xs">
      Causes for <AgentText text={operation.title} layout="line" className="font-medium text-ink" />
      <button type="button" className="link ml-auto py-1" onClick={() => select(change.event.id)}>
        Whole change
      </button>
    </p>
  );
}

function EventDetail({ entry, step }: { entry: Entry; step: string | null }): ReactNode {
  const { detail, error } = useWhole(entry, true);
  return (
    <div className="space-y-3 p-4">
      {error && <Notice tone="bad">This is only an excerpt. {error.message}</Notice>}
      {entry.erased && (
        <Notice tone="neutral">
          This event's content was erased <ByWhom {...entry.erased} />. Other events that repeat its words are their
          own.
        </Notice>
      )}
      {step !== null && isEntryOf('plan', entry) && <StepInQuestion change={entry} step={step} />}
      <EventChain entry={entry} whole={(detail ?? entry).event} step={step} />
      <EventRecord entry={entry} detail={detail} />
    </div>
  );
}

function Missing({ id }: { id: string }): ReactNode {
  return (
    <p className="p-4 text-soft">
      This task has no event <AgentCode text={id} />.
    </p>
  );
}

/** `complete`: all of the task's events have loaded. */
type Props = { id: string | null; step: string | null; complete: boolean };

/** Beside the lanes or, on a narrow screen, under them. */
export function Inspector({ id, step, complete }: Props): ReactNode {
  const { history, select } = useTask();
  const entry = history.find(id);
  return (
    <section
      aria-label="Details"
      className={clsx(
        'flex shrink-0 flex-col max-lg:h-2/3 max-lg:border-line-strong max-lg:border-t lg:w-104 lg:border-l 2xl:w-120',
        !id && 'max-lg:hidden',
      )}
    >
      <div className="flex h-11 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h2 className="font-semibold">{id ? titleOf(entry) : 'What moved the plan'}</h2>
        {entry && (
          <span className="text-faint text-xs tabular-nums">
            event {formatCount(history.positionOf(entry.event.id) + 1)}
          </span>
        )}
        {id && (
          <div className="ml-auto flex items-center">
            {entry && <EventErasureControl key={id} entry={entry} />}
            <IconButton label="Clear the selection" onClick={() => select(null)}>
              <X />
            </IconButton>
          </div>
        )}
      </div>
      <div key={JSON.stringify([id, step])} className="relative min-h-0 flex-1 overflow-y-auto">
        {!id && <ChangeList />}
        {!id && <TaskRequests />}
        {entry && <EventDetail entry={entry} step={step} />}
        {id && !entry && (complete ? <Missing id={id} /> : <Skeleton lines={5} />)}
      </div>
    </section>
  );
}
