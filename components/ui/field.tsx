import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

// Phones zoom in on a field whose text is under 16px.
const FIELD =
  'w-full rounded-md border border-line-strong bg-surface px-2.5 text-[16px] placeholder:text-faint focus-visible:-outline-offset-1 sm:text-sm';

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input dir="auto" className={clsx(FIELD, 'h-8 sm:h-7', className)} {...props} />;
}

export function TextArea(props: ComponentProps<'textarea'>): ReactNode {
  return <textarea dir="auto" className={clsx(FIELD, 'block py-1.5')} {...props} />;
}

export function Select(props: ComponentProps<'select'>): ReactNode {
  return (
    <span className="relative flex items-center">
      <select className={clsx(FIELD, 'h-8 appearance-none truncate pr-7 sm:h-7')} {...props} />
      <ChevronDown className="pointer-events-none absolute right-2 text-faint" />
    </span>
  );
}

type LabelledProps = { label: string; hint?: string; children: (id: string, hintId?: string) => ReactNode };

/** A field under its label. The field takes the id that it is given, and is described by `hintId`. */
export function Labelled({ label, hint, children }: LabelledProps): ReactNode {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="space-y-1">
      <label htmlFor={id} className="caption block">
        {label}
      </label>
      {children(id, hintId)}
      {hint && (
        <p id={hintId} className="text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
