import Link from 'next/link';
import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { AgentCode, AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction, useApi } from '@/components/api/use-api.ts';
import { Pager } from '@/components/table/pager.tsx';
import { Badge, type Tone } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { Select } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { Time } from '@/components/ui/time.tsx';
import { plural } from '@/components/ui/wording.ts';
import { headlineOf, pageOfAlert } from '@/lib/protocol/alert-wording.ts';
import type { Delivery, Endpoint } from '@/lib/protocol/alerts.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { alertsState } from './alerts-state.ts';
import { attemptText } from './attempt-text.ts';
import { useAlertsCall } from './use-alerts-call.ts';

const STATES: Record<Delivery['state'], { name: string; tone: Tone }> = {
  pending: { name: 'Waiting', tone: 'warn' },
  sending: { name: 'Sending', tone: 'info' },
  delivered: { name: 'Delivered', tone: 'good' },
  failed: { name: 'Failed', tone: 'bad' },
};

function DeliveryRow({ delivery, to }: { delivery: Delivery; to: string }): ReactNode {
  const { id, alert, state, attempts, createdAt, dueAt } = delivery;
  const { slug, role } = useProject();
  const call = useAlertsCall();
  const retrying = useAction(() => call<void>(['alert-deliveries', id, 'retry'], { method: 'POST' }));
  const last = attempts.at(-1);
  return (
    <li className="grid grid-cols-[4.5rem_minmax(0,1fr)_auto] items-start gap-x-3 px-4 py-2">
      <span>
        <Badge tone={STATES[state].tone}>{STATES[state].name}</Badge>
      </span>
      <div>
        <Link href={pageOfAlert(slug, alert)} prefetch={false} className="font-medium hover:underline">
          {headlineOf(alert)}
        </Link>
        <p className="text-soft text-xs leading-5">
          To <AgentText text={to} />
          {'task' in alert && (
            <>
              , about <AgentText text={alert.task} />
            </>
          )}
          {state === 'pending' && dueAt && (
            <>
              . Next try at <Time at={dueAt} format="clock" />
            </>
          )}
        </p>
        {last && (
          <Disclosure summary={`${plural(attempts.length, 'attempt')}. ${attemptText(last)}`}>
            <ol className="text-soft text-xs leading-5">
              {attempts.map((attempt) => (
                <li key={attempt.at}>
                  <Time at={attempt.at} />: {attemptText(attempt)}
                </li>
              ))}
            </ol>
            <AgentCode text={id} className="text-faint" />
          </Disclosure>
        )}
        {retrying.error && <Notice tone="bad">{retrying.error.message}</Notice>}
      </div>
      <div className="flex flex-col items-end gap-1 text-faint text-xs leading-5">
        <Time at={createdAt} format="ago" />
        {role === 'admin' && last && (state === 'failed' || state === 'pending') && (
          <Button className="text-ink" busy={retrying.busy} onClick={() => retrying.run()}>
            Retry now
          </Button>
        )}
      </div>
    </li>
  );
}

export function DeliveryLog({ endpoints }: { endpoints: Endpoint[] }): ReactNode {
  const [state, setState] = useQueryStates(alertsState);
  const { cursor } = state;
  const endpoint = endpoints.find(({ id }) => id === state.endpoint)?.id;
  const { data, error } = useApi<Page<Delivery>>(apiPath(['alert-deliveries'], { endpoint, cursor, limit: 25 }), {
    refreshInterval: 3000,
  });
  const nameOf = (id: string): string => endpoints.find((other) => other.id === id)?.name ?? id;

  return (
    <section aria-label="Deliveries" className="space-y-2">
      <div className="flex items-center justify-between gap-2">
        <h2 className="font-semibold">Deliveries</h2>
        <div className="w-48">
          <Select
            aria-label="Endpoint"
            value={endpoint ?? ''}
            onChange={({ target }) => setState({ endpoint: target.value || null, cursor: null })}
          >
            <option value="">All endpoints</option>
            {endpoints.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </div>
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div className="card empty:hidden">
        {!data && !error && <Skeleton lines={3} />}
        {data?.items.length === 0 && <p className="p-4 text-soft">Nothing has been sent in the last 30 days.</p>}
        {data && (
          <ul className="divide-y">
            {data.items.map((delivery) => (
              <DeliveryRow key={delivery.id} delivery={delivery} to={nameOf(delivery.endpoint)} />
            ))}
          </ul>
        )}
        {(cursor || data?.next) && (
          <Pager
            summary="Kept for 30 days"
            cursor={cursor}
            next={data?.next ?? null}
            onPage={(page) => setState({ cursor: page }, { history: 'push' })}
          />
        )}
      </div>
    </section>
  );
}
