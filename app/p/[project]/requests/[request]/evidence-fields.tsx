import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '@/components/ui/button.tsx';
import { Input } from '@/components/ui/field.tsx';
import type { Evidence } from '@/lib/protocol/fields.ts';

/** Leaves out empty items. One with only an excerpt is kept, so that the server names what it lacks. */
export function readEvidence(form: FormData): Evidence[] {
  const excerpts = form.getAll('excerpt');
  return form
    .getAll('source')
    .map((source, item) => ({ source: String(source).trim(), excerpt: String(excerpts[item]).trim() || undefined }))
    .filter(({ source, excerpt }) => source || excerpt);
}

export function EvidenceFields({ required }: { required: boolean }): ReactNode {
  const [items, setItems] = useState([0]);
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="caption mb-1">Evidence{!required && ' (optional)'}</legend>
      {items.map((item, position) => (
        <div key={item} className="flex gap-1">
          <div className="flex-1 space-y-1">
            <Input
              name="source"
              aria-label={`Evidence source ${position + 1}`}
              required={required && position === 0}
              placeholder="A link, a ticket or a note"
              autoComplete="off"
            />
            <Input
              name="excerpt"
              aria-label={`Evidence excerpt ${position + 1}`}
              placeholder="What it says (optional)"
              autoComplete="off"
            />
          </div>
          {items.length > 1 && (
            <IconButton
              label={`Remove evidence ${position + 1}`}
              onClick={() => setItems(items.filter((other) => other !== item))}
            >
              <X />
            </IconButton>
          )}
        </div>
      ))}
      <Button look="quiet" className="-ml-2" onClick={() => setItems([...items, Math.max(...items) + 1])}>
        <Plus /> Add evidence
      </Button>
    </fieldset>
  );
}
