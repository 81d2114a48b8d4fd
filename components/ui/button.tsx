import { clsx } from 'clsx';
import { LoaderCircle } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const LOOKS = {
  primary: 'bg-accent-solid px-3 text-white shadow-xs hover:brightness-95',
  plain: 'border border-line-strong bg-surface px-2.5 shadow-xs hover:bg-raised',
  quiet: 'px-2 text-soft hover:bg-raised hover:text-ink',
};
type Look = keyof typeof LOOKS;

/** For a link or a label that should look like a button. */
export function buttonClass(look: Look = 'plain'): string {
  return clsx(
    'inline-flex h-8 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium text-sm disabled:pointer-events-none disabled:opacity-50 sm:h-7',
    LOOKS[look],
  );
}

type Props = ComponentProps<'button'> & { look?: Look; busy?: boolean };

export function Button({ look, busy, disabled, className, children, ...props }: Props): ReactNode {
  return (
    <button type="button" disabled={disabled || busy} className={clsx(buttonClass(look), className)} {...props}>
      {busy && <LoaderCircle className="motion-safe:animate-spin" />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: Props & { label: string }): ReactNode {
  return <Button look="quiet" aria-label={label} title={label} {...props} />;
}
