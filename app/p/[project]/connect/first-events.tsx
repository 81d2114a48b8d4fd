import Link from 'next/link';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Notice } from '@/components/ui/notice.tsx';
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

function curlCommand(origin: string, key: string): string {
  return [
    `curl "${origin}${apiPath(['events'])}" \\`,
    `  -H "Authorization: Bearer ${key}" \\`,
    `  -H "Content-Type: application/json" -d '[`,
    EVENTS.map((event) => `  ${JSON.stringify(event)}`).join(',\n'),
    "]'",
  ].join('\n');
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

export function FirstEvents({ origin, apiKey }: { origin: string; apiKey?: string }): ReactNode {
  return (
    <>
      <CodeBlock name="curl command" code={curlCommand(origin, apiKey ?? '$HEARSAY_KEY')} />
      {apiKey && <Arrival />}
    </>
  );
}
