import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export type Tone = 'neutral' | 'accent' | 'good' | 'warn' | 'bad' | 'info' | 'closed';

type Props = ComponentProps<'span'> & { tone?: Tone; look?: 'tinted' | 'outlined' | 'dashed' };

const LOOKS = {
  tinted: 'border-transparent bg-tone/10',
  outlined: 'border-tone/30',
  dashed: 'border-dashed border-tone/70 italic',
};

export function Badge({ tone = 'neutral', look = 'tinted', className, ...props }: Props): ReactNode {
  return (
    <span
      data-tone={tone}
      className={clsx(
        'inline-flex h-[18px] shrink-0 items-center gap-1 whitespace-nowrap rounded border px-1.5 align-middle font-medium font-sans text-2xs text-tone [&>.lucide]:size-3',
        LOOKS[look],
        className,
      )}
      {...props}
    />
  );
}
