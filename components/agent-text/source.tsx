import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentCode } from './agent-text.tsx';
import { startOf } from './reveal.ts';
import { safeUrl } from './safe-url.ts';

export function Source({ source }: { source: string }): ReactNode {
  const href = safeUrl(source);
  return (
    <span>
      <AgentCode text={startOf(source, 500)} className="text-soft" />
      {href && (
        <a
          href={href}
          target="_blank"
          rel="noopener noreferrer"
          title={`Open ${new URL(href).host} in a new tab`}
          className="link ml-1 inline-block align-[-2px]"
        >
          <ArrowUpRight />
        </a>
      )}
    </span>
  );
}
