import { type ReactNode, useState } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { ApiError, callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { Input } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';
import type { Policy, VersionedPolicy } from '@/lib/protocol/policy.ts';
import { policyChanges } from '@/lib/protocol/policy-changes.ts';
import { ChangeList } from './change-list.tsx';
import type { RangeName } from './draft.ts';
import { Replay } from './replay.tsx';

type Props = {
  inForce: VersionedPolicy;
  draft: Policy;
  /** The earlier version that the draft is the same as. */
  restores?: number;
  range: RangeName;
  busy: boolean;
  onRange: (range: RangeName) => void;
  onOutdated: () => void;
  onSaved: () => void;
};

export function Review({ inForce, draft, restores, range, busy, onRange, onOutdated, onSaved }: Props): ReactNode {
  const { slug, role } = useProject();
  const [note, setNote] = useState('');
  const save = useAction(async () => {
    const edit = { replaces: inForce.version, note };
    const saved = restores
      ? callApi(slug, apiPath(['policy', 'rollback']), { method: 'POST', json: { version: restores, ...edit } })
      : callApi(slug, apiPath(['policy']), { method: 'PUT', json: { ...draft, ...edit } });
    await saved.then(onSaved, (error) => {
      if (!(error instanceof ApiError && error.code === 'wrong_state')) throw error;
      onOutdated();
      throw new Error(`${error.message} Your changes now apply on top of theirs. Check the replay, and save again.`);
    });
  });

  return (
    <>
      <div className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto max-w-5xl space-y-4 p-4">
          <Section
            title="Changes"
            note={`From version ${inForce.version}. They apply to events from the moment you save, in running tasks too.`}
          >
            <ChangeList changes={policyChanges(inForce, draft)} />
          </Section>
          <Replay
            key={JSON.stringify([draft, inForce.version, range])}
            draft={draft}
            baseline={inForce.version}
            range={range}
            onRange={onRange}
            onOutdated={onOutdated}
          />
        </div>
      </div>
      <form
        className="space-y-2 border-t bg-canvas px-4 py-2"
        onSubmit={(event) => {
          event.preventDefault();
          save.run();
        }}
      >
        {save.error && <Notice tone="bad">{save.error.message}</Notice>}
        {role === 'admin' ? (
          <div className="flex items-center justify-end gap-2">
            <Input
              aria-label="Why, for the history"
              placeholder="Why (optional)"
              maxLength={500}
              className="min-w-0 max-w-md"
              value={note}
              onChange={({ target }) => setNote(target.value)}
            />
            <Button type="submit" look="primary" busy={save.busy || busy}>
              {restores ? `Roll back to version ${restores}` : `Save as version ${inForce.version + 1}`}
            </Button>
          </div>
        ) : (
          <p className="text-soft">
            Only an admin can save. This page’s address holds the draft, so you can send it to one.
          </p>
        )}
      </form>
    </>
  );
}
