import Link from 'next/link';
import type { ReactNode } from 'react';
import { Time } from '@/components/ui/time.tsx';
import { formatCount, percent, plural } from '@/components/ui/wording.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { QueueStatus } from '@/lib/protocol/queue.ts';
import { countText, useQueueStatus } from '../queue/queue-size.tsx';
import { type Charted, countIn, rowsBehind } from './series-of.ts';

const INNER_LINK = 'link relative inline-block py-1';

type Props = { name: string; figure: string; href: string; children: ReactNode };

function Headline({ name, figure, href, children }: Props): ReactNode {
  return (
    <li className="card relative px-4 pt-3 pb-2 hover:bg-canvas">
      <Link href={href} prefetch={false} className="block rounded after:absolute after:inset-0">
        <span className="caption block">{name}</span>{' '}
        <span className="block font-semibold text-2xl tabular-nums">{figure}</span>
      </Link>
      <p className="flex min-h-6 flex-wrap items-center gap-x-2 text-faint text-xs">{children}</p>
    </li>
  );
}

function QueueHeadline({ project, queue }: { project: string; queue: QueueStatus }): ReactNode {
  const { guarded, observed } = useQueueStatus() ?? queue;
  return (
    <Headline name="In the queue now" figure={countText(guarded)} href={pagePaths.queue(project)}>
      <span>
        {guarded.oldestAt ? (
          <>
            Oldest: <Time at={guarded.oldestAt} format="ago" />
          </>
        ) : (
          'Nothing is waiting'
        )}
      </span>
      {observed.count > 0 && (
        <Link href={`${pagePaths.queue(project)}?mode=observed`} prefetch={false} className={INNER_LINK}>
          {countText(observed)} observed
        </Link>
      )}
    </Headline>
  );
}

export function Headlines({ charted, queue }: { charted: Charted; queue: QueueStatus }): ReactNode {
  const replans = countIn(charted, 'basis');
  const unverified = countIn(charted, 'basis', 'unverified');
  const applied = countIn(charted, 'appliedBasis', 'unverified');
  const refuted = countIn(charted, 'verification', 'refuted');
  const verified =
    refuted + countIn(charted, 'verification', 'confirmed') + countIn(charted, 'verification', 'inconclusive');
  return (
    <ul aria-label="Headlines" className="grid grid-cols-2 gap-3 @3xl:grid-cols-4">
      <Headline
        name="Re-plans on unverified word"
        figure={replans > 0 ? percent(unverified / replans) : '0'}
        href={rowsBehind(charted, 'basis', 'unverified')}
      >
        <span>
          {formatCount(unverified)} of {plural(replans, 're-plan')}
        </span>
        {applied > 0 && (
          <Link href={rowsBehind(charted, 'appliedBasis', 'unverified')} prefetch={false} className={INNER_LINK}>
            {formatCount(applied)} applied
          </Link>
        )}
      </Headline>
      <Headline
        name="Claims refuted"
        figure={formatCount(refuted)}
        href={rowsBehind(charted, 'verification', 'refuted')}
      >
        of {formatCount(verified)} checked
      </Headline>
      <Headline
        name="Closures"
        figure={formatCount(countIn(charted, 'closures'))}
        href={rowsBehind(charted, 'closures')}
      >
        {formatCount(countIn(charted, 'closures', 'peer'))} shut a peer out
      </Headline>
      <QueueHeadline project={charted.project} queue={queue} />
    </ul>
  );
}
