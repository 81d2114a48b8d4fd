'use client';

import { Check, Copy, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from './button.tsx';

const ICONS = { idle: <Copy />, copied: <Check className="text-good" />, failed: <X className="text-bad" /> };

export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [state, setState] = useState<keyof typeof ICONS>('idle');

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setState('copied');
    } catch {
      setState('failed');
    }
  }

  const labels = { idle: label, copied: 'Copied', failed: 'The browser refused to copy. Select the text instead.' };
  return (
    <IconButton label={labels[state]} onClick={copy} onBlur={() => setState('idle')}>
      {ICONS[state]}
    </IconButton>
  );
}
