import { type ReactNode, useState } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction, useApi } from '@/components/api/use-api.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { FormDialog } from '@/components/ui/form-dialog.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Skeleton } from '@/components/ui/skeleton.tsx';
import { Time } from '@/components/ui/time.tsx';
import type { KeySummary, NewKey } from '@/lib/protocol/access.ts';
import type { Page } from '@/lib/protocol/views.ts';

export function AgentKeys({ agent }: { agent: string }): ReactNode {
  const { slug } = useProject();
  const { data, error, mutate } = useApi<Page<KeySummary>>(apiPath(['keys'], { agent, limit: 1000 }));
  const [created, setCreated] = useState<NewKey>();
  const create = useAction(async (role: 'agent' | 'reviewer') => {
    setCreated(await callApi<NewKey>(slug, apiPath(['keys']), { method: 'POST', json: { name: agent, role, agent } }));
    await mutate();
  });
  async function revoke(id: string): Promise<undefined> {
    await callApi(slug, apiPath(['keys', id]), { method: 'DELETE' });
    await mutate();
  }
  const keys = data?.items.filter(({ revokedAt }) => revokedAt === null);
  const failure = error ?? create.error;

  return (
    <Section
      title="API keys"
      note="An agent key acts as this agent in its own tasks. A supervisor key reviews others’ requests."
    >
      {failure && <Notice tone="bad">{failure.message}</Notice>}
      {!data && !error && <Skeleton lines={1} />}
      <ul className="space-y-2 empty:hidden">
        {keys?.map(({ id, name, role, createdAt, lastUsedAt }) => (
          <li key={id} className="space-y-1.5">
            <div className="flex items-center gap-2">
              <div className="min-w-0 flex-1">
                <p className="flex items-center gap-1.5">
                  <AgentText text={name} layout="line" /> <Badge>{role === 'agent' ? 'Agent' : 'Supervisor'}</Badge>
                </p>
                <p className="text-faint text-xs">
                  Made <Time at={createdAt} format="ago" />,{' '}
                  {lastUsedAt ? (
                    <>
                      used <Time at={lastUsedAt} format="ago" />
                    </>
                  ) : (
                    'never used'
                  )}
                </p>
              </div>
              <FormDialog
                trigger={<Button look="quiet">Revoke</Button>}
                title="Revoke this key?"
                description="Whatever uses it is refused within seconds. Unlike a quarantine, this cannot be undone."
                submit="Revoke key"
                onSubmit={() => revoke(id)}
              />
            </div>
            {created?.id === id && (
              <>
                <CodeBlock name="new key" code={created.key} />
                <p role="status" className="text-warn text-xs">
                  Copy it now: it is not shown again.
                </p>
              </>
            )}
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-2">
        <Button disabled={create.busy} onClick={() => create.run('agent')}>
          New agent key
        </Button>
        <Button disabled={create.busy} onClick={() => create.run('reviewer')}>
          New supervisor key
        </Button>
      </div>
    </Section>
  );
}
