'use client';

import { Bell, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { useHydrated } from '@/components/ui/use-hydrated.ts';
import type { Endpoint, NewEndpoint } from '@/lib/protocol/alerts.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { ENDPOINTS_PATH } from './alerts-state.ts';
import { DeliveryLog } from './delivery-log.tsx';
import { EndpointCard } from './endpoint-card.tsx';
import { EndpointForm } from './endpoint-form.tsx';

export function AlertsScreen({ initial }: { initial: Page<Endpoint> }): ReactNode {
  const isAdmin = useProject().role === 'admin';
  const hydrated = useHydrated();
  const { data: { items: endpoints } = initial } = useApi<Page<Endpoint>>(ENDPOINTS_PATH, { fallbackData: initial });
  const [adding, setAdding] = useState(false);
  const [secrets, setSecrets] = useState<Record<string, string | undefined>>({});
  const reveal = ({ id, secret }: NewEndpoint): void => setSecrets((known) => ({ ...known, [id]: secret }));

  return (
    <>
      <PageBar title="Alerts">
        {isAdmin && (
          <Button look="primary" className="ml-auto" disabled={adding || !hydrated} onClick={() => setAdding(true)}>
            <Plus /> New endpoint
          </Button>
        )}
      </PageBar>
      {endpoints.length === 0 && !adding ? (
        <EmptyState icon={Bell} title="Alerts go nowhere yet">
          {isAdmin ? 'Add' : 'An admin can add'} a webhook or a Slack channel, to be told with a link when a request is
          closed or escalated.
        </EmptyState>
      ) : (
        <div className="mx-auto w-full max-w-4xl space-y-8 p-4 sm:py-6">
          <section aria-label="Endpoints" className="space-y-2">
            <h2 className="font-semibold">Endpoints</h2>
            {adding && (
              <EndpointForm
                onClose={(saved) => {
                  setAdding(false);
                  if (saved) reveal(saved);
                }}
              />
            )}
            {endpoints.map((endpoint) => (
              <EndpointCard key={endpoint.id} endpoint={endpoint} secret={secrets[endpoint.id]} onSecret={reveal} />
            ))}
          </section>
          {endpoints.length > 0 && <DeliveryLog endpoints={endpoints} />}
        </div>
      )}
    </>
  );
}
