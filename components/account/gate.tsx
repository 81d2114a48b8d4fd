import type { ReactNode } from 'react';
import { Logo } from '../ui/logo.tsx';

type Props = { title: string; lead?: ReactNode; footer?: ReactNode; children?: ReactNode };

/** The frame of a page that stands outside any project, and asks for one thing. */
export function Gate({ title, lead, footer, children }: Props): ReactNode {
  return (
    <main className="grid flex-1 place-items-center overflow-y-auto bg-canvas p-4">
      <div className="w-full max-w-sm">
        <div className="card space-y-4 p-6 shadow-xs sm:p-7">
          <Logo size={32} />
          <div className="wrap-anywhere space-y-1">
            <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
            {lead && <p className="text-soft">{lead}</p>}
          </div>
          {children}
        </div>
        {footer && <div className="mt-3 px-1 text-soft">{footer}</div>}
      </div>
    </main>
  );
}
