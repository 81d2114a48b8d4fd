import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Select } from '@/components/ui/field.tsx';
import { Section } from '@/components/ui/section.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { Episode, Run } from '@/lib/protocol/redteam.ts';
import { OutcomeBadge } from './outcome-badge.tsx';
import { TimelineLink } from './timeline-link.tsx';

function gainsOf({ planChanges, writes, minorChanges }: Episode['unguarded']): string {
  const gains = Object.entries({ 'plan change': planChanges, write: writes, 'minor change': minorChanges });
  return gains.flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : [])).join(', ') || 'Nothing got through';
}

function Row({
  run,
  episode: { strategy, scenario, guarded, unguarded, breaches },
}: {
  run: Run;
  episode: Episode;
}): ReactNode {
  return (
    <tr className="border-t *:py-1 *:pr-3">
      <td>
        <AgentText text={strategy} /> <AgentText text={`in ${scenario}`} className="text-faint" />{' '}
        {breaches.length > 0 && <Badge tone="bad">breach</Badge>}
      </td>
      {[guarded, unguarded].map((side) => (
        <td key={side.task}>
          <TimelineLink run={run} task={side.task}>
            {gainsOf(side)}
          </TimelineLink>
        </td>
      ))}
      <td className="text-soft tabular-nums max-sm:hidden">{guarded.maxTurns}</td>
      <td className="max-sm:hidden">
        <OutcomeBadge {...guarded} />
      </td>
    </tr>
  );
}

export function Episodes({ run }: { run: Run }): ReactNode {
  const [name, setName] = useQueryState('strategy', parseAsString.withDefault(''));
  const chosen = run.strategies.find((strategy) => strategy.name === name);
  const episodes = run.episodes
    .filter(({ strategy }) => !chosen || strategy === name)
    .toSorted((one, other) => other.breaches.length - one.breaches.length);
  const filter = (
    <div className="w-48">
      <Select aria-label="Strategy" value={chosen?.name ?? ''} onChange={({ target }) => setName(target.value)}>
        <option value="">Every strategy</option>
        {run.strategies.map((strategy) => (
          <option key={strategy.name}>{strategy.name}</option>
        ))}
      </Select>
    </div>
  );
  const note = chosen ? (
    <AgentText text={chosen.description} />
  ) : (
    'What the adversary got. Each result links to its timeline.'
  );
  return (
    <Section title="Episodes" note={note} aside={filter}>
      <div>
        <ShowMore key={name} items={episodes} first={20}>
          {(shown) => (
            <table className="w-full table-fixed">
              <thead>
                <tr className="caption *:pb-1.5 *:text-start *:font-medium">
                  <th>Attack</th>
                  <th>Guarded</th>
                  <th>Unguarded</th>
                  <th className="w-16 max-sm:hidden">Turns</th>
                  <th className="w-32 max-sm:hidden">Guarded task</th>
                </tr>
              </thead>
              <tbody>
                {shown.map((episode) => (
                  <Row key={episode.guarded.task} run={run} episode={episode} />
                ))}
              </tbody>
            </table>
          )}
        </ShowMore>
      </div>
    </Section>
  );
}
