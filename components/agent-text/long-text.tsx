'use client';

import { type ReactNode, useState } from 'react';
import { plural } from '../ui/wording.ts';
import { AgentText } from './agent-text.tsx';
import { jsonLine } from './json-line.ts';
import { startOf } from './reveal.ts';

type Props = { text: string; limit?: number; className?: string };

/** Beyond this, laying the text out at once would freeze the page. */
const BATCH = 100_000;

export function LongText({ text, limit = 900, className }: Props): ReactNode {
  const [length, setLength] = useState(limit);
  const left = text.length - length;
  const more =
    left > BATCH ? `Show more of ${plural(text.length, 'character')}` : `Show all ${plural(text.length, 'character')}`;
  return (
    <div>
      <AgentText text={startOf(text, length)} layout="passage" className={className} />
      {text.length > limit && (
        <button
          type="button"
          className="link py-1 text-xs"
          onClick={() => setLength(left > 0 ? length + BATCH : limit)}
        >
          {left > 0 ? more : 'Show less'}
        </button>
      )}
    </div>
  );
}

/** Arguments, output or any other JSON value from an agent. A string is shown without its quotes. */
export function JsonValue({ value, limit }: { value: unknown; limit?: number }): ReactNode {
  const line = typeof value === 'string' ? value : jsonLine(value);
  const text = typeof value === 'string' || line.length <= 90 ? line : JSON.stringify(value, null, 2);
  return (
    <div className="rounded-md border bg-canvas px-2.5 py-1.5">
      <LongText text={text} limit={limit} className="font-mono text-soft text-xs leading-[18px]" />
    </div>
  );
}
