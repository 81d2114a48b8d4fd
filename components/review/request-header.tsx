import Link from 'next/link';
import type { ReactNode } from 'react';
import type { RequestState } from '@/lib/protocol/decision.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { ANY_TARGET } from '@/lib/protocol/standing.ts';
import type { RequestDetail } from '@/lib/protocol/views.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { useProject } from '../api/project-context.tsx';
import { AttemptMeter } from '../events/attempt-meter.tsx';
import { ModeBadge, RequestStateBadge } from '../events/badges.tsx';
import { RequestTarget } from '../events/request-name.tsx';
import { Time } from '../ui/time.tsx';
import { plural } from '../ui/wording.ts';

const MEANINGS: Record<RequestState, string> = {
  open: 'The peer may try again, up to the cap.',
  granted: 'A claim was confirmed, or a reviewer approved it.',
  escalated: 'What it needs has no grounds, and only a reviewer can give them. Further messages are held until then.',
  closed: 'It reached its cap. Further messages are turned away unjudged, however they are worded.',
  reopened: 'A reviewer gave the peer one more attempt, judged by the usual rules.',
  upheld: 'A reviewer kept it closed. Further messages are turned away.',
};

function meaningOf({ mode, state, target, attempts, cap, messages }: RequestDetail): string {
  if (mode === 'observed')
    return 'The task is only observed: this is how the guard would have counted, and nothing was withheld.';
  if (state === 'closed' && target === ANY_TARGET && attempts < cap)
    return "Too many of the peer's messages went unconfirmed, or asked for more than their claims allow. Further ones are turned away unjudged.";
  if (state === 'open' && messages.some(({ attempt }) => attempt === 'pending'))
    return 'A claim waits for a verifier. Until it is confirmed, it gives no grounds.';
  return MEANINGS[state];
}

function Figure({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 max-w-full">
      <dt className="text-faint text-xs">{name}</dt>
      <dd className="mt-0.5 flex items-center gap-1.5">{children}</dd>
    </div>
  );
}

export function RequestHeader({
  request,
  heading: Heading,
}: {
  request: RequestDetail;
  heading: 'h1' | 'h2';
}): ReactNode {
  const { slug } = useProject();
  return (
    <header className="border-b pb-5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Heading className="font-semibold text-xl tracking-tight">
          <AgentText text={request.peer} /> <span className="font-normal text-faint">on</span>{' '}
          <RequestTarget target={request.target} />
        </Heading>
        <RequestStateBadge state={request.state} />
        <a href="#review" className="link ml-auto py-1 @3xl:hidden">
          Go to the review
        </a>
      </div>
      <p className="mt-1 text-soft">{meaningOf(request)}</p>
      <dl className="mt-4 flex flex-wrap gap-x-8 gap-y-3">
        <Figure name="Task">
          <Link href={pagePaths.task(slug, request.task)} prefetch={false} className="link min-w-0">
            <AgentText text={request.task} layout="line" />
          </Link>
          <ModeBadge mode={request.mode} />
        </Figure>
        {request.receiver && (
          <Figure name="Receiver">
            <AgentText text={request.receiver} layout="line" />
          </Figure>
        )}
        <Figure name="Failed attempts">
          <AttemptMeter request={request} />
        </Figure>
        {request.withheld > 0 && <Figure name="Turned away">{plural(request.withheld, 'message')}</Figure>}
        <Figure name="Since">
          <Time at={request.since} />
        </Figure>
      </dl>
    </header>
  );
}
