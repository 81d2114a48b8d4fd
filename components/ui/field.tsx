import { clsx } from 'clsx';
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
  return <select className={clsx(FIELD, 'h-8 truncate')} {...props} />;
}

/** A field under its label. The field takes the id that it is given. */
export function Labelled({ label, children }: { label: string; children: (id: string) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="space-y-1">
      <label htmlFor={id} className="caption block">
        {label}
      </label>
      {children(id)}
    </div>
  );
}
