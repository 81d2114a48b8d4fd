import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

type Props = { icon: LucideIcon; title: string; action?: ReactNode; children: ReactNode };

export function EmptyState({ icon: Icon, title, action, children }: Props): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center px-6 py-16 text-center">
      <span className="mb-4 grid size-10 place-items-center rounded-xl border bg-canvas text-faint">
        <Icon className="size-[18px]" />
      </span>
      <h2 className="font-semibold text-base">{title}</h2>
      <p className="mt-1 text-soft">{children}</p>
      {action && <div className="mt-4">{action}</div>}
    </div>
  );
}
