import { Ban, LockOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { Disclosure } from '@/components/ui/disclosure.tsx';
import { Input } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Time } from '@/components/ui/time.tsx';
import type { AgentSummary } from '@/lib/protocol/agent-views.ts';

const STOPS = [
  'Messages from it and to it, and relays of what it said.',
  'Its calls, plans, verifications and refusals.',
  'Its own API keys, and its keys as a supervisor.',
  'Its earlier word as grounds: its claims, confirmed or pending, and what it verified, asked for or approved.',
];

const LEAVES = [
  'Plan changes and calls that took effect, and steps that it brought about. Its reach lists them.',
  'What other agents have read, and may repeat in their own words.',
  'Anything in an observed task, where its events are only flagged.',
  'A runtime or admin key that it holds, and credentials outside Hearsay.',
];

function Points({ points }: { points: string[] }): ReactNode {
  return (
    <ul className="list-disc space-y-0.5 pl-4 text-soft text-xs">
      {points.map((point) => (
        <li key={point}>{point}</li>
      ))}
    </ul>
  );
}

type Props = { agent: AgentSummary; refreshing: boolean; onChange: () => void };

export function Quarantine({ agent: { id, quarantine, trust }, refreshing, onChange }: Props): ReactNode {
  const { slug, role } = useProject();
  const [note, setNote] = useState('');
  const act = useAction(async () => {
    await callApi(slug, apiPath(['agents', id, quarantine ? 'release' : 'quarantine']), {
      method: 'POST',
      json: { note },
    });
    setNote('');
    onChange();
  });
  const mayAct = role === 'admin' || (role === 'reviewer' && !quarantine);

  return (
    <Section
      title="Quarantine"
      note={
        quarantine
          ? `Only an admin can release it. It will then be ${trust} again, with its tools and keys.`
          : 'Cuts it off at once, in running tasks too. A reviewer can quarantine; only an admin can release.'
      }
    >
      {quarantine && (
        <Notice tone="bad">
          Quarantined by <AgentText text={quarantine.actor.name} /> <Time at={quarantine.at} format="ago" />
          {quarantine.note && <AgentText text={quarantine.note} layout="passage" className="text-ink" />}
        </Notice>
      )}
      {mayAct && (
        <form
          className="flex gap-2"
          onSubmit={(event) => {
            event.preventDefault();
            act.run();
          }}
        >
          <Input
            aria-label="Why, for the history"
            placeholder="Why (optional)"
            maxLength={500}
            className="min-w-0"
            value={note}
            onChange={({ target }) => setNote(target.value)}
          />
          <Button
            type="submit"
            busy={act.busy || refreshing}
            className={quarantine ? undefined : 'text-bad'}
            // The second half of a double click would land on the opposite action.
            onClick={(event) => event.detail > 1 && event.preventDefault()}
          >
            {quarantine ? <LockOpen /> : <Ban />} {quarantine ? 'Release' : 'Quarantine'}
          </Button>
        </form>
      )}
      {act.error && <Notice tone="bad">{act.error.message}</Notice>}
      <div className="-my-1">
        <Disclosure summary="What it stops">
          <Points points={STOPS} />
        </Disclosure>
        {quarantine ? (
          <>
            <h3 className="caption py-1">What it does not undo</h3>
            <Points points={LEAVES} />
          </>
        ) : (
          <Disclosure summary="What it does not undo">
            <Points points={LEAVES} />
          </Disclosure>
        )}
      </div>
    </Section>
  );
}
