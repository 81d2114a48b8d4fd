import { type ReactNode, useRef, useState } from 'react';
import { LIMITS } from '@/lib/protocol/limits.ts';
import type { Comment } from '@/lib/protocol/queue.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { LongText } from '../agent-text/long-text.tsx';
import { apiPath } from '../api/api-path.ts';
import { callApi } from '../api/browser-api.ts';
import { useProject } from '../api/project-context.tsx';
import { useAction, useApi } from '../api/use-api.ts';
import { useMayReview } from '../api/use-may-review.ts';
import { ReviewerBadge } from '../events/review-facts.tsx';
import { Button } from '../ui/button.tsx';
import { TextArea } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { Time } from '../ui/time.tsx';
import { useKey } from '../ui/use-key.ts';
import { submitOnControlEnter } from './submit-keys.ts';

const FIRST_SHOWN = 20;

export function Comments({ request }: { request: string }): ReactNode {
  const { slug } = useProject();
  const mayReview = useMayReview();
  const [limit, setLimit] = useState<number>(FIRST_SHOWN);
  const segments = ['requests', request, 'comments'];
  const comments = useApi<Page<Comment>>(apiPath(segments, { limit }), { keepPreviousData: true });
  const field = useRef<HTMLTextAreaElement>(null);
  const adding = useAction(async (form: HTMLFormElement) => {
    await callApi(slug, apiPath(segments), { method: 'POST', json: { text: field.current?.value } });
    form.reset();
    field.current?.blur();
    await comments.mutate();
  });
  useKey('c', () => field.current?.focus(), mayReview);

  const items = comments.data?.items ?? [];
  const error = adding.error ?? comments.error;
  if (!mayReview && items.length === 0) return null;
  return (
    <section aria-label="Comments" className="space-y-3 border-t pt-4">
      <h2 className="font-semibold">Comments</h2>
      {comments.data?.next && limit === FIRST_SHOWN && (
        <Button onClick={() => setLimit(LIMITS.pageSize)}>Show earlier comments</Button>
      )}
      {items.toReversed().map(({ id, by, at, text }) => (
        <article key={id} className="card px-3 py-2">
          <p className="flex items-center gap-1.5">
            <AgentText text={by.name} layout="line" className="font-medium" />
            <ReviewerBadge reviewer={by} />
            <span className="ml-auto text-faint text-xs">
              <Time at={at} format="ago" />
            </span>
          </p>
          <LongText text={text} />
        </article>
      ))}
      {mayReview && (
        <form
          className="flex items-end gap-2"
          onKeyDown={submitOnControlEnter}
          onSubmit={(event) => {
            event.preventDefault();
            if (!adding.busy) void adding.run(event.currentTarget);
          }}
        >
          <TextArea
            ref={field}
            aria-label="Comment"
            required
            rows={2}
            placeholder="For other reviewers, not for the agents"
          />
          <Button type="submit" busy={adding.busy}>
            Comment
          </Button>
        </form>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
    </section>
  );
}
