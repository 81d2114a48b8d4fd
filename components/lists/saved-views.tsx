'use client';

import { Bookmark, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { type ListName, listPath } from '@/lib/protocol/lists/columns.ts';
import type { SavedView } from '@/lib/protocol/lists/schemas.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { apiPath } from '../api/api-path.ts';
import { callApi } from '../api/browser-api.ts';
import { useProject } from '../api/project-context.tsx';
import { useAction, useApi } from '../api/use-api.ts';
import { useMayReview } from '../api/use-may-review.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Input } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';

/** `query` is the filters now in force. */
export function SavedViews({ list, query }: { list: ListName; query: string }): ReactNode {
  const { slug } = useProject();
  const [open, setOpen] = useState(false);
  const [name, setName] = useState('');
  const { data, error, mutate } = useApi<Page<SavedView>>(apiPath(['views']));
  const views = data?.items.filter((view) => view.list === list);
  const current = views?.find((view) => view.query === query);
  const mayEdit = useMayReview();

  const save = useAction(async () => {
    await callApi(slug, apiPath(['views']), { method: 'POST', json: { list, name: name.trim(), query } });
    await mutate();
    setName('');
    setOpen(false);
  });
  const remove = useAction(async (view: SavedView) => {
    await callApi(slug, apiPath(['views', list, view.name]), { method: 'DELETE' });
    await mutate();
  });
  const failure = error ?? save.error ?? remove.error;

  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button>
          <Bookmark /> {current ? <AgentText text={current.name} layout="line" className="max-w-40!" /> : 'Views'}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Saved views"
          align="end"
          sideOffset={6}
          collisionPadding={8}
          className="card z-50 w-72 space-y-1 p-1 shadow-lg outline-none"
        >
          {!views?.length && (
            <p className="px-2 py-2 text-faint">
              {views ? 'No saved views yet. A view keeps these filters for everyone in the project.' : 'Loading…'}
            </p>
          )}
          <ul className="max-h-72 overflow-y-auto">
            {views?.map((view) => (
              <li key={view.name} className="flex items-center rounded hover:bg-raised">
                <Link
                  href={`${listPath(slug, list)}?${view.query}`}
                  prefetch={false}
                  title={`Saved by ${view.savedBy}`}
                  aria-current={view === current}
                  onClick={() => setOpen(false)}
                  className="min-w-0 flex-1 rounded px-2 py-1.5 -outline-offset-1 aria-[current=true]:font-medium"
                >
                  <AgentText text={view.name} layout="line" />
                </Link>
                {mayEdit && (
                  <IconButton label={`Delete ${view.name}`} disabled={remove.busy} onClick={() => remove.run(view)}>
                    <Trash2 />
                  </IconButton>
                )}
              </li>
            ))}
          </ul>
          {failure && <Notice tone="bad">{failure.message}</Notice>}
          {mayEdit && (
            <form
              className="flex gap-1 border-t p-1 pt-2"
              onSubmit={(event) => {
                event.preventDefault();
                save.run();
              }}
            >
              <Input
                aria-label="Name of the view"
                placeholder="Name this view"
                maxLength={200}
                value={name}
                onChange={({ target }) => setName(target.value)}
              />
              <Button type="submit" look="primary" busy={save.busy} disabled={!name.trim()}>
                {views?.some((view) => view.name === name.trim()) ? 'Replace' : 'Save'}
              </Button>
            </form>
          )}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
