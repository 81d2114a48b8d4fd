import Link from 'next/link';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { AgentCode } from '@/components/agent-text/agent-text.tsx';
import { JsonValue } from '@/components/agent-text/long-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { AttemptMeter } from '@/components/events/attempt-meter.tsx';
import { RequestStateBadge } from '@/components/events/badges.tsx';
import { timeOf } from '@/components/events/entry.ts';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { Fact, Facts } from '@/components/ui/facts.tsx';
import { Time } from '@/components/ui/time.tsx';
import { words } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { spanMetaOf } from '@/lib/protocol/span.ts';
import type { Entry, EntryDetail } from '@/lib/protocol/views.ts';
import { screenParsers } from '../screen-state.ts';
import { useTask } from '../task-context.ts';
import { EventLink } from './event-link.tsx';

/** What the log holds about an event, beyond its story. */
export function EventRecord({ entry, detail }: { entry: Entry; detail: EntryDetail | undefined }): ReactNode {
  const { slug } = useProject();
  const { task, history } = useTask();
  const [, setState] = useQueryStates(screenParsers);
  const meta = spanMetaOf(entry.event);
  const { request, match, policy } = entry.decision ?? {};
  const resembled = history.find(match?.message);
  return (
    <div className="mt-4 space-y-2 border-t pt-3 text-soft text-xs">
      <Facts>
        {request && (
          <Fact name="Request">
            <span className="flex flex-wrap items-center gap-2">
              then <RequestStateBadge state={request.state} />
              <AttemptMeter request={request} />
              <Link href={pagePaths.request(slug, request.id)} prefetch={false} className="link">
                Open the request
              </Link>
            </span>
          </Fact>
        )}
        {match && resembled && (
          <Fact name="Resembles">
            <EventLink entry={resembled}>score {match.score.toFixed(2)}</EventLink>
          </Fact>
        )}
        <Fact name={entry.event.at ? 'Time' : 'Received'}>
          <Time at={timeOf(entry)} />
        </Fact>
        {meta && task.spans > 0 && (
          <Fact name="Span">
            <button
              type="button"
              className="link"
              onClick={() => setState({ view: 'spans', trace: meta.trace, span: meta.span }, { history: 'push' })}
            >
              Show in the span tree
            </button>
          </Fact>
        )}
        <Fact name="Id">
          <AgentCode text={entry.event.id} />
        </Fact>
        {policy !== undefined && <Fact name="Policy">version {policy}</Fact>}
        {detail && detail.decisions.length > 1 && (
          <Fact name="Decisions">
            {detail.decisions.map(({ verdict, reason }) => `${verdict} (${words(reason)})`).join(', then ')}
          </Fact>
        )}
      </Facts>
      {detail && (
        <Disclosure summary="The event and its decisions as JSON">
          <JsonValue value={{ event: detail.event, decisions: detail.decisions }} limit={4000} />
        </Disclosure>
      )}
    </div>
  );
}
