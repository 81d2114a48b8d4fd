import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';

type Props = { icon: LucideIcon; tone?: Tone; heading: ReactNode; dashed?: boolean; children?: ReactNode };

/** One stop in an `<ol>` of things that happened in order, joined to the next by a line. */
export function TrailStop({ icon: Icon, tone = 'neutral', heading, dashed, children }: Props): ReactNode {
  const stroke = dashed ? 'border-dashed' : '';
  return (
    <li className="group/stop grid grid-cols-[22px_minmax(0,1fr)] gap-x-2.5">
      <div className="flex flex-col items-center">
        <span
          data-tone={tone}
          className={`grid size-[22px] place-items-center rounded-full border border-tone/45 bg-tone/8 text-tone ${stroke}`}
        >
          <Icon className="size-3" />
        </span>
        <span className={`flex-1 border-line-strong border-l group-last/stop:hidden ${stroke}`} />
      </div>
      <div className="space-y-1.5 pb-4 group-last/stop:pb-0">
        <div className="flex min-h-[22px] flex-wrap items-center gap-x-1.5 gap-y-1">{heading}</div>
        {children}
      </div>
    </li>
  );
}
