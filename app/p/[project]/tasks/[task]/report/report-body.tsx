import type { ReactNode } from 'react';
import { AgentCode } from '@/components/agent-text/agent-text.tsx';
import { LongText } from '@/components/agent-text/long-text.tsx';
import { DecisionNote } from '@/components/events/decision-note.tsx';
import { isEntryOf, isFlagged, timeOf } from '@/components/events/entry.ts';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import { chainOf } from '@/components/timeline/chain.ts';
import { subjectOf } from '@/components/timeline/chain-roles.ts';
import type { Selection } from '@/components/timeline/incident.ts';
import { Time } from '@/components/ui/time.tsx';
import { TrailStop } from '@/components/ui/trail.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { Entry, Plan } from '@/lib/protocol/views.ts';
import { iconOf, toneOf } from '../gist.tsx';
import { CauseStops } from '../inspector/cause-stops.tsx';
import { ChangeDiff } from '../inspector/change-diff.tsx';
import { EventBody } from '../inspector/event-body.tsx';
import { EventHeading } from '../inspector/event-heading.tsx';
import { EventLink } from '../inspector/event-link.tsx';
import { Quote } from '../inspector/quote.tsx';
import { LoopCard } from '../loop-cards.tsx';
import { StoppedRequest } from '../stopped-requests.tsx';
import { useTask } from '../task-context.ts';
import type { Report } from './use-incident.ts';

const MOST_LOOPS = 3;

type SectionProps = { title: string; shown: number; total?: number; none: string; children: ReactNode };

function Section({ title, shown, total = shown, none, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="space-y-3">
      <h2 className="flex break-after-avoid items-baseline gap-2 border-b pb-1.5 font-semibold text-base">
        {title}
        {shown < total && (
          <span className="caption">
            {formatCount(shown)} of {formatCount(total)}; the timeline has the rest
          </span>
        )}
      </h2>
      {total === 0 ? <p className="text-faint">{none}</p> : children}
    </section>
  );
}

/** An event with what led to it: its causes, or the message that it answers. */
function Account({ entry }: { entry: Entry }): ReactNode {
  const { task, history } = useTask();
  const { event, decision } = entry;
  const subject = history.find(subjectOf(entry));
  return (
    <article className="card space-y-2.5 p-3.5 [&_li:not(:has(li))]:break-inside-avoid">
      <h3 className="flex break-after-avoid flex-wrap gap-x-2 text-faint text-xs">
        <b className="font-medium text-ink">Event {formatCount(history.positionOf(event.id) + 1)}</b>
        {(task.mode === 'guarded' || event.at) && <Time at={timeOf(entry)} />}
        <AgentCode text={event.id} className="ml-auto" />
      </h3>
      <ol>
        {(event.type === 'plan' || event.type === 'tool_call') && <CauseStops chain={chainOf(history, entry)} />}
        {subject && (
          <TrailStop icon={iconOf(subject.event)} heading={<b className="font-medium">About</b>}>
            {isEntryOf('message', subject) && event.type !== 'review' ? (
              <Quote entry={subject} badges={<TrustBadge trust={subject.decision?.trust} />} />
            ) : (
              <EventLink entry={subject} />
            )}
          </TrailStop>
        )}
        <TrailStop icon={iconOf(event)} tone={toneOf(entry, task.mode)} heading={<EventHeading entry={entry} />}>
          <EventBody event={event} />
          {isFlagged(decision) && <DecisionNote entry={entry} mode={task.mode} />}
          {isEntryOf('plan', entry) && <ChangeDiff change={entry} />}
        </TrailStop>
      </ol>
    </article>
  );
}

function Accounts({ title, of, none }: { title: string; of: Selection; none: string }): ReactNode {
  return (
    <Section title={title} shown={of.entries.length} total={of.total} none={none}>
      {of.entries.map((entry) => (
        <Account key={entry.event.id} entry={entry} />
      ))}
    </Section>
  );
}

export function ReportBody({ report: { incident, requests, loops }, plan }: { report: Report; plan: Plan }): ReactNode {
  const { mode } = useTask().task;
  return (
    <>
      <Accounts
        title="Causal chain"
        of={incident.effects}
        none="There was no re-plan, and the guard objected to no call."
      />
      <Accounts title="Evidence" of={incident.checks} none="No message was verified or turned down." />
      <Accounts
        title={mode === 'guarded' ? 'Messages withheld' : 'Messages flagged'}
        of={incident.stopped}
        none="None."
      />
      <Section title="Requests stopped" shown={requests.items.length} none="None is closed, escalated or reopened.">
        <ul className="card divide-y">
          {requests.items.map((request) => (
            <li key={request.id} className="flex items-center gap-1.5 px-3.5 py-2">
              <StoppedRequest request={request} />
            </li>
          ))}
        </ul>
        {requests.next && <p className="text-faint">The list of requests has more.</p>}
      </Section>
      <Accounts title="Reviews" of={incident.reviews} none="No reviewer has acted on this task." />
      <Section
        title="Loops"
        shown={Math.min(loops.length, MOST_LOOPS)}
        total={loops.length}
        none="Nothing was asked twice."
      >
        {loops.slice(0, MOST_LOOPS).map((loop) => (
          <LoopCard key={loop.turns[0].entry.event.id} loop={loop} />
        ))}
      </Section>
      <Section title="The plan as it stands" shown={plan.steps.length} none="No plan was recorded.">
        <ol className="card divide-y">
          {plan.steps.map(({ id, title, status = 'pending', required }) => (
            <li
              key={id}
              className="grid break-inside-avoid grid-cols-[4rem_minmax(0,1fr)_auto] items-baseline gap-2 px-3.5 py-2"
            >
              <span className="caption">{status}</span>
              <LongText text={title} />
              {required && <span className="caption">required</span>}
            </li>
          ))}
        </ol>
      </Section>
    </>
  );
}
