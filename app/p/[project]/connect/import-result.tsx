import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { ImportAnswer } from '@/lib/protocol/imports.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

export type Imported = { position: number; name: string; answer?: ImportAnswer; failure?: string };

function Outcome({ answer: { stored, duplicates, skipped: errors, tasks } }: { answer: ImportAnswer }): ReactNode {
  const { slug } = useProject();
  return (
    <>
      <p className="text-soft">
        {plural(stored, 'event')} stored{duplicates > 0 && `, ${formatCount(duplicates)} already there`}
        {errors.length > 0 && `, ${formatCount(errors.length)} left out`}
      </p>
      <ShowMore items={errors} first={3}>
        {(shown) =>
          shown.map(({ where, reason }) => (
            <p key={where} className="text-bad">
              <AgentText text={`${where}: ${reason}`} />
            </p>
          ))
        }
      </ShowMore>
      <ShowMore items={tasks} first={3}>
        {(shown) =>
          shown.map((task) => (
            <Link key={task} href={pagePaths.task(slug, task)} prefetch={false} className="link block py-0.5">
              <AgentText text={task} layout="line" />
            </Link>
          ))
        }
      </ShowMore>
    </>
  );
}

export function ImportResult({ result: { name, answer, failure } }: { result: Imported }): ReactNode {
  const icon = answer?.skippedCount ? <TriangleAlert className="text-warn" /> : <CircleCheck className="text-good" />;
  return (
    <li className="flex gap-2 px-3 py-2">
      <span className="pt-[3px]">{answer ? icon : <CircleX className="text-bad" />}</span>
      <div className="min-w-0">
        <AgentText text={name} layout="line" className="font-medium" />
        {answer ? <Outcome answer={answer} /> : <AgentText text={failure ?? ''} className="text-bad" />}
      </div>
    </li>
  );
}
