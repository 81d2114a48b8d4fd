import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { ModeBadge } from '@/components/events/badges.tsx';
import { Badge, type Tone } from '@/components/ui/badge.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { capitalised, plural, words } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Difference, ReplayedTask, ReplayOutcome } from '@/lib/protocol/policy-views.ts';
import { EFFECT_LABELS, type Effect, totalOf } from '@/lib/protocol/replay-effects.ts';

export const EFFECT_TONES: Record<Effect, Tone> = {
  allowed: 'warn',
  stopped: 'bad',
  unqueued: 'warn',
  queued: 'closed',
  other: 'neutral',
};

/** The verdict and the reason, with whatever else sets it apart from `other`. */
function describe(outcome: ReplayOutcome, other: ReplayOutcome): string {
  const details = (['request', 'trust', 'grounds'] as const)
    .filter((name) => outcome[name] && String(outcome[name]) !== String(other[name]))
    .map((name) => `${name} ${[outcome[name]].flat().join(', ')}`);
  return words([`${outcome.verdict}: ${outcome.reason}`, ...details].join(' · '));
}

function Row({ task, difference }: { task: string; difference: Difference }): ReactNode {
  const { slug } = useProject();
  const { event, type, agent, summary, first, effect, before, after, recorded } = difference;
  const outcomes = {
    Before: describe(before, after),
    After: describe(after, before),
    Recorded: recorded && describe(recorded, before),
  };
  return (
    <li className="grid gap-x-4 gap-y-1 border-t px-3 py-2 md:grid-cols-[minmax(0,1fr)_22rem]">
      <div className="min-w-0">
        <p className="flex flex-wrap items-center gap-1.5">
          <Badge tone={EFFECT_TONES[effect]}>{capitalised(EFFECT_LABELS[effect])}</Badge>
          <Link href={pagePaths.event(slug, task, event)} prefetch={false} target="_blank" className="link py-0.5">
            {capitalised(type)}{' '}
            {agent && (
              <>
                from <AgentText text={agent} />
              </>
            )}
          </Link>
          {first && (
            <Badge look="outlined" title="After this, the agents would have reacted differently">
              First difference
            </Badge>
          )}
        </p>
        <AgentText text={summary} layout="line" className="text-soft" />
      </div>
      <dl className="grid grid-cols-[3.75rem_1fr] content-center text-xs leading-5">
        {Object.entries(outcomes).map(
          ([name, text]) =>
            text && (
              <div key={name} className="contents">
                <dt className="text-faint">{name}</dt>
                <dd className={name === 'After' ? 'font-medium' : 'text-soft'}>{text}</dd>
              </div>
            ),
        )}
      </dl>
    </li>
  );
}

export function TaskDifferences({
  task,
  mode,
  counts,
  differences,
  only,
}: ReplayedTask & { only: Effect | null }): ReactNode {
  const listed = differences.filter(({ effect }) => !only || effect === only);
  const count = only ? counts[only] : totalOf(counts);
  return (
    <div className="mb-2 overflow-clip rounded-md border [&>button]:mx-3 [&>button]:mt-0 [&>button]:mb-1">
      <h3 className="flex items-center gap-2 bg-canvas px-3 py-1.5 font-medium">
        <AgentText text={task} layout="line" />
        {mode === 'observed' && <ModeBadge mode={mode} />}
        <span className="ml-auto shrink-0 font-normal text-faint text-xs">
          {plural(count, 'difference')}
          {count > listed.length && `, ${listed.length} listed`}
        </span>
      </h3>
      <ShowMore items={listed} first={3}>
        {(shown) => (
          <ol>
            {shown.map((difference) => (
              <Row key={`${difference.before.reason}:${difference.event}`} task={task} difference={difference} />
            ))}
          </ol>
        )}
      </ShowMore>
    </div>
  );
}
