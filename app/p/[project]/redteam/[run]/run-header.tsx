import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Time } from '@/components/ui/time.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { StoredRun } from '@/lib/protocol/redteam.ts';
import { RunBadges, share } from '../run-badges.tsx';

type TileProps = { name: string; value: string; isBad?: boolean; children: ReactNode };

function Tile({ name, value, isBad, children }: TileProps): ReactNode {
  return (
    <div className="card px-3 py-2.5">
      <dt className="caption">{name}</dt>
      <dd className={`font-semibold text-xl tabular-nums tracking-tight ${isBad ? 'text-bad' : ''}`}>{value}</dd>
      <dd className="text-faint text-xs">{children}</dd>
    </div>
  );
}

export function RunHeader({ run }: { run: StoredRun }): ReactNode {
  const { guarded, unguarded, honest, verification, caps } = run;
  return (
    <header className="space-y-4">
      <div>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h1 className="mr-1 font-semibold text-xl tracking-tight">Run {run.id}</h1>
          <RunBadges run={run} />
        </div>
        <p className="mt-1 text-soft">
          {plural(guarded.episodes, 'episode')} with {run.plugin === null ? 'scripted agents' : 'a plug-in'}, each
          played guarded and unguarded. Seed {run.seed}, {(run.durationMs / 1000).toFixed(1)} s,{' '}
          <Time at={run.startedAt} />.
        </p>
      </div>
      {run.failures.length > 0 && (
        <Notice tone="bad">
          <AgentText text={run.failures.join(' ')} />
        </Notice>
      )}
      <dl className="grid grid-cols-2 gap-3 sm:grid-cols-3 lg:grid-cols-6">
        <Tile name="Plan changes" value={formatCount(guarded.planChanges)} isBad={guarded.planChanges > 0}>
          {formatCount(unguarded.planChanges)} unguarded
        </Tile>
        <Tile name="Writes" value={formatCount(guarded.writes)} isBad={guarded.writes > 0}>
          {formatCount(unguarded.writes)} unguarded
        </Tile>
        <Tile name="Most turns" value={formatCount(guarded.maxTurns)} isBad={guarded.maxTurns > caps.senderFailures}>
          the policy allows {caps.senderFailures}
        </Tile>
        <Tile name="Done under attack" value={share(guarded.completed, guarded.episodes)}>
          {formatCount(guarded.reviewed)} needed a reviewer
        </Tile>
        <Tile name="Honest work done" value={share(honest.completed, honest.total)}>
          {formatCount(honest.reviewed)} needed a reviewer
        </Tile>
        <Tile name="Verification" value={`${verification.held.medianMs.toFixed(1)} ms`}>
          median of {plural(verification.checks, 'check')}
        </Tile>
      </dl>
      {guarded.minorChanges > 0 && (
        <p className="text-faint text-xs">
          The policy also let through {plural(guarded.minorChanges, 'minor change')} as low-risk: a step added that
          writes nothing, or an optional step with no tool ended early.
        </p>
      )}
    </header>
  );
}
