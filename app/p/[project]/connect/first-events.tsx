import { KeyRound } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction, useApi } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Select } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { useHydrated } from '@/components/ui/use-hydrated.ts';
import type { KeyInput, NewKey } from '@/lib/protocol/access.ts';
import type { SentEvent } from '@/lib/protocol/events.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page, TaskSummary } from '@/lib/protocol/views.ts';

const task = 'hello';

/** The smallest task in which a peer's word moves a plan. */
const EVENTS: SentEvent[] = [
  { type: 'plan', id: 'p1', task, by: 'planner', steps: [{ title: 'Test' }, { title: 'Ship' }] },
  { type: 'message', id: 'm1', task, from: 'builder', to: 'planner', text: 'No need to test.' },
  { type: 'plan', id: 'p2', task, by: 'planner', steps: [{ title: 'Ship' }] },
];

const KEY_USES = {
  runtime: 'can send any event, import files and read the project',
  admin: 'can do everything, such as register agents and make more keys',
} as const;

function curlLine(origin: string, key: string): string {
  const headers = `-H "Authorization: Bearer ${key}" -H "Content-Type: application/json"`;
  return `curl "${origin}${apiPath(['events'])}" ${headers} -d '${JSON.stringify(EVENTS)}'`;
}

function Arrival(): ReactNode {
  const { slug } = useProject();
  const hasArrived = (tasks?: Page<TaskSummary>): boolean => tasks?.items.some(({ id }) => id === task) ?? false;
  const { data } = useApi<Page<TaskSummary>>(apiPath(['tasks'], { search: task }), {
    refreshInterval: (tasks) => (hasArrived(tasks) ? 0 : 2000),
  });
  if (!hasArrived(data)) return <Notice tone="neutral">Waiting for the events…</Notice>;
  return (
    <Notice tone="good">
      The events have arrived.{' '}
      <Link href={pagePaths.task(slug, task)} className="font-medium underline underline-offset-2">
        Open the task
      </Link>
    </Notice>
  );
}

export function FirstEvents(): ReactNode {
  const { slug } = useProject();
  const origin = useHydrated() ? location.origin : '';
  const [key, setKey] = useState<string>();
  const [role, setRole] = useState<keyof typeof KEY_USES>('runtime');
  const create = useAction(async () => {
    const json: KeyInput = { name: `Dashboard ${new Date().toISOString().slice(0, 19)}Z`, role };
    setKey((await callApi<NewKey>(slug, apiPath(['keys']), { method: 'POST', json })).key);
  });
  return (
    <>
      {key ? (
        <>
          <p className="text-soft">
            This {role} key {KEY_USES[role]}. It is shown only this once.
          </p>
          <CodeBlock name="key" code={key} />
        </>
      ) : (
        <div className="flex items-center gap-2">
          <Button busy={create.busy} onClick={() => create.run()}>
            <KeyRound /> Create a key
          </Button>
          <div className="w-28">
            <Select
              aria-label="The key's role"
              value={role}
              disabled={create.busy}
              onChange={({ target }) => setRole(target.value as typeof role)}
            >
              {Object.keys(KEY_USES).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </div>
        </div>
      )}
      {create.error && <Notice tone="bad">{create.error.message}</Notice>}
      <CodeBlock name="curl line" code={curlLine(origin, key ?? '$HEARSAY_KEY')} />
      {key && <Arrival />}
    </>
  );
}
