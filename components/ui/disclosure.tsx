'use client';

import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Its content is rendered only while it is open. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="caption flex list-none items-center gap-1 rounded py-1 hover:text-ink">
        <ChevronRight className={open ? 'rotate-90' : undefined} />
        {summary}
      </summary>
      {open && <div className="mt-1.5">{children}</div>}
    </details>
  );
}
