'use client';

import { clsx } from 'clsx';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { ChartFills } from '@/components/charts/series.tsx';
import { IndexLag } from '@/components/lists/index-lag.tsx';
import { type TimeState, timeParsers } from '@/components/lists/list-state.ts';
import { NoRows } from '@/components/lists/no-rows.tsx';
import { TimeFilter } from '@/components/lists/time-filter.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { Overview } from '@/lib/protocol/lists/schemas.ts';
import type { QueueStatus } from '@/lib/protocol/queue.ts';
import { ChartOfTotals, ChartOverTime } from './charts.tsx';
import { Headlines } from './headlines.tsx';

const NO_REPLANS = 'No plan was changed in this time.';
const NO_CHECKS = 'No claim was verified in this time.';
const NO_CLOSURES = 'No request closed in this time.';

/** Each row has a chart over time, and beside it one of totals. */
const ROWS = [
  [
    {
      name: 'trust',
      title: 'Plan changes by trust level',
      note: 'Re-plans, by their least trusted cause',
      empty: NO_REPLANS,
    },
    {
      name: 'grounds',
      title: 'Plan changes by grounds',
      note: 'A re-plan counts under each of its grounds',
      empty: NO_REPLANS,
    },
  ],
  [
    { name: 'verification', title: 'Verification outcomes', note: 'By the time of the message', empty: NO_CHECKS },
    { name: 'verifiedIn', title: 'Time to verify', note: 'From a message to its verification', empty: NO_CHECKS },
  ],
  [
    {
      name: 'closures',
      title: 'Closures',
      note: 'Requests that reached their cap, or in observed tasks would have',
      empty: NO_CLOSURES,
    },
    {
      name: 'turns',
      title: 'Turns until closure',
      note: "The peer's failed attempts in the task by then",
      empty: NO_CLOSURES,
    },
  ],
  [
    {
      name: 'messages',
      title: 'Messages by verdict',
      note: 'In guarded and observed tasks',
      empty: 'No message was sent in this time.',
    },
    {
      name: 'basis',
      title: 'What plan changes rest on',
      note: 'The weakest word behind each re-plan',
      empty: NO_REPLANS,
    },
  ],
] as const;

/** `widened`: no range was chosen, and the usual one is empty. */
type Props = { overview: Overview; time: TimeState; queue: QueueStatus; widened: boolean };

export function OverviewScreen({ overview, time, queue, widened }: Props): ReactNode {
  const { slug } = useProject();
  const [busy, startTransition] = useTransition();
  const [, setTime] = useQueryStates(timeParsers, { shallow: false, history: 'push', startTransition });
  const { inside, outside, unindexed } = overview;
  const charted = { project: slug, overview };
  const isEmpty = inside + outside + unindexed === 0;
  return (
    <>
      <PageBar title="Overview">
        <TimeFilter state={time} onChange={setTime} />
        {!isEmpty && (
          <p className="ml-auto text-faint text-xs">
            <Time at={overview.from} format="minute" /> to <Time at={overview.to} format="minute" />
          </p>
        )}
      </PageBar>
      <IndexLag unindexed={unindexed} />
      {isEmpty ? (
        <NoRows noun="message" search={false} />
      ) : (
        <div
          aria-busy={busy}
          className={clsx(
            '@container min-h-0 flex-1 overflow-y-auto transition-opacity',
            busy && 'opacity-60 delay-150',
          )}
        >
          <div className="relative mx-auto max-w-[90rem] space-y-3 p-4">
            {widened && (
              <Notice tone="info">
                Nothing happened in the last 24 hours, so this shows all time. Imported runs keep their own times.
              </Notice>
            )}
            {outside > 0 && (
              <p className="text-soft">
                Messages and plan changes outside this range: {formatCount(outside)}. Imported runs keep their own
                times.{' '}
                <button type="button" className="link" onClick={() => setTime({ range: 'all', from: null, to: null })}>
                  Show all time
                </button>
              </p>
            )}
            <Headlines charted={charted} queue={queue} />
            {ROWS.map(([overTime, totals]) => (
              <div key={overTime.name} className="grid gap-3 @3xl:grid-cols-5">
                <ChartOverTime charted={charted} {...overTime} />
                <ChartOfTotals charted={charted} {...totals} />
              </div>
            ))}
            <ChartFills />
          </div>
        </div>
      )}
    </>
  );
}
