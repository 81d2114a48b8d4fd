import type { ComponentProps, ReactNode } from 'react';

export function ProgressBar(props: ComponentProps<'progress'> & { 'aria-label': string }): ReactNode {
  return (
    <progress
      className="block h-1.5 w-full min-w-20 flex-1 appearance-none overflow-clip rounded-full bg-raised [&::-moz-progress-bar]:bg-accent-solid [&::-webkit-progress-bar]:bg-raised [&::-webkit-progress-value]:bg-accent-solid motion-safe:[&::-webkit-progress-value]:transition-[width]"
      {...props}
    />
  );
}
