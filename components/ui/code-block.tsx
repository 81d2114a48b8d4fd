import type { ReactNode } from 'react';
import { CopyButton } from './copy-button.tsx';

export function CodeBlock({ name, code }: { name: string; code: string }): ReactNode {
  return (
    <figure aria-label={name} className="flex items-start rounded-md border bg-canvas">
      <pre className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap py-2 pl-3 font-mono text-xs leading-5">
        {code}
      </pre>
      <span className="p-1">
        <CopyButton label={`Copy the ${name}`} text={code} />
      </span>
    </figure>
  );
}
