import { UserRound, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { RequestName } from '@/components/events/request-name.tsx';
import { REVIEWED } from '@/components/events/review-facts.tsx';
import { ReviewForm } from '@/components/review/review-form.tsx';
import type { ReviewOption } from '@/components/review/review-options.ts';
import { useReloadQueue } from '@/components/review/use-reload-queue.ts';
import { Button, IconButton } from '@/components/ui/button.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { useKey } from '@/components/ui/use-key.ts';
import { plural } from '@/components/ui/wording.ts';
import type { BulkAnswer, QueueItem } from '@/lib/protocol/queue.ts';
import { MOST_IN_BULK } from '@/lib/protocol/standing.ts';
import type { Picks } from './use-picks.ts';

const OPTIONS: ReviewOption[] = [
  { action: 'reopen', effect: 'Gives each closed request one more attempt. It approves nothing.', events: [] },
  { action: 'uphold', effect: 'Leaves each request closed, and takes it out of the queue.', events: [] },
];

const DONE: Record<string, string> = { ...REVIEWED, assign: 'Assigned to you:', unassign: 'Unassigned' };

function Name({ item }: { item: QueueItem }): ReactNode {
  return (
    <>
      <RequestName request={item} /> in <AgentText text={item.task} />
    </>
  );
}

type Outcome = { action: string; items: QueueItem[] } & BulkAnswer;

function Results({ action, items, results }: Outcome): ReactNode {
  const refused = items.flatMap((item, index) => (results[index]?.error ? { item, ...results[index].error } : []));
  return (
    <Notice tone={refused.length > 0 ? 'warn' : 'good'}>
      {DONE[action]} {items.length - refused.length} of {plural(items.length, 'request')}.
      <ul className="max-h-32 overflow-y-auto" tabIndex={refused.length > 5 ? 0 : undefined}>
        {refused.map(({ item, message }) => (
          <li key={item.id}>
            <Name item={item} />: {message}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

type Props = { picks: Picks; onResults: (results: ReactNode, reviewed: string[]) => void };

export function BulkPanel({ picks: { items, set }, onResults }: Props): ReactNode {
  const { slug } = useProject();
  const reload = useReloadQueue();
  const acting = useAction(async ({ action, fields }: { action: string; fields?: object }) => {
    const json = { action, ...fields, requests: items.map(({ id, revision }) => ({ id, revision })) };
    const { results } = await callApi<BulkAnswer>(slug, apiPath(['queue', 'actions']), { method: 'POST', json });
    await reload();
    if (fields) set([]);
    const reviewed = results.filter(({ request }) => request).map(({ id }) => id);
    onResults(<Results action={action} items={items} results={results} />, reviewed);
  });
  useKey('a', () => void acting.run({ action: 'assign' }));

  return (
    <section aria-label="Picked requests" className="mx-auto w-full max-w-lg space-y-3 p-4 lg:py-8">
      <div className="flex flex-wrap items-center gap-1.5">
        <h2 className="mr-auto font-semibold text-base max-sm:w-full">{plural(items.length, 'request')} picked</h2>
        <Button onClick={() => acting.run({ action: 'assign' })}>
          <UserRound /> Assign to me
        </Button>
        <Button onClick={() => acting.run({ action: 'unassign' })}>Unassign</Button>
        <IconButton label="Pick none" className="max-sm:ml-auto" onClick={() => set([])}>
          <X />
        </IconButton>
      </div>
      <ul className="text-soft max-lg:hidden">
        {items.slice(0, 5).map((item) => (
          <li key={item.id} className="truncate">
            <Name item={item} />
          </li>
        ))}
        {items.length > 5 && <li className="text-faint">and {items.length - 5} more</li>}
      </ul>
      {items.length === MOST_IN_BULK && <p className="text-faint text-xs">That is as many as one action takes.</p>}
      <ReviewForm options={OPTIONS} count={items.length} busy={acting.busy} onSubmit={acting.run} />
      {acting.error && <Notice tone="bad">{acting.error.message}</Notice>}
    </section>
  );
}
