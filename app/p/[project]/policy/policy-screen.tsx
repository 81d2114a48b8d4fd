'use client';

import { useRouter } from 'next/navigation';
import { useQueryStates } from 'nuqs';
import { type ReactNode, useTransition } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Pager } from '@/components/table/pager.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { Time } from '@/components/ui/time.tsx';
import { plural } from '@/components/ui/wording.ts';
import { policyChanges } from '@/lib/protocol/policy-changes.ts';
import type { PolicyVersion } from '@/lib/protocol/policy-views.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { applyEdits, editsBetween, policyState } from './draft.ts';
import { Editor } from './editor.tsx';
import { History } from './history.tsx';
import { Review } from './review.tsx';

type Props = { latest: PolicyVersion; history: Page<PolicyVersion> };

export function PolicyScreen({ latest, history }: Props): ReactNode {
  const router = useRouter();
  const [busy, startTransition] = useTransition();
  const [{ view, set, range, cursor }, setState] = useQueryStates(policyState);
  const inForce = latest.policy;
  const draft = applyEdits(inForce, set);
  const changes = policyChanges(inForce, draft);
  const shown = view === 'review' && changes.length === 0 ? 'edit' : view;
  const push = { history: 'push' } as const;
  const fromServer = { shallow: false, startTransition };

  return (
    <>
      <PageBar title="Policy">
        <Segmented
          label="View"
          value={shown}
          segments={[
            { value: 'edit', label: 'Settings' },
            ...(changes.length > 0 ? [{ value: 'review', label: 'Replay and save' } as const] : []),
            { value: 'history', label: 'History' },
          ]}
          onChange={(value) => setState({ view: value }, push)}
        />
        <p className="text-faint text-xs sm:ml-auto" role="status">
          Version {latest.version} in force, saved by <AgentText text={latest.actor.name} />{' '}
          <Time at={latest.at} format="ago" />
        </p>
      </PageBar>
      {shown === 'edit' && (
        <Editor
          draft={draft}
          changes={changes}
          onChange={(next) => setState({ set: editsBetween(inForce, next) })}
          onDiscard={() => setState({ set: null })}
          onReview={() => setState({ view: 'review' }, push)}
        />
      )}
      {shown === 'review' && (
        <Review
          inForce={inForce}
          draft={draft}
          restores={history.items.find(({ policy }) => policyChanges(policy, draft).length === 0)?.version}
          range={range}
          busy={busy}
          onRange={(value) => setState({ range: value })}
          onOutdated={() => startTransition(router.refresh)}
          onSaved={() => setState({ view: 'history', set: null, cursor: null }, fromServer)}
        />
      )}
      {shown === 'history' && (
        <>
          <History
            inForce={inForce}
            versions={history.items}
            onRollBack={(policy) => setState({ view: 'review', set: editsBetween(inForce, policy) }, push)}
          />
          <Pager
            cursor={cursor}
            next={history.next}
            summary={plural(latest.version, 'version')}
            onPage={(page) => setState({ cursor: page }, { ...push, ...fromServer })}
          />
        </>
      )}
    </>
  );
}
