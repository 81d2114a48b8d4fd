import { Link2, Paperclip, Waypoints, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { EVIDENCE_FILE_BYTES } from '@/lib/protocol/evidence-source.ts';
import type { EvidenceFile } from '@/lib/protocol/queue.ts';
import { AgentText } from '../agent-text/agent-text.tsx';
import { apiPath } from '../api/api-path.ts';
import { callApi } from '../api/browser-api.ts';
import { useProject } from '../api/project-context.tsx';
import { useAction } from '../api/use-api.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Input } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { plural } from '../ui/wording.ts';

type Draft = { kind: 'text' | 'event' } | { kind: 'file'; file: EvidenceFile };
type Item = Draft & { key: number };

type ItemProps = { item: Item; number: number; required: boolean; task?: string };

function ItemFields({ item, number, required, task }: ItemProps): ReactNode {
  if (item.kind === 'file') {
    const { source, name, bytes, sha256 } = item.file;
    return (
      <div className="rounded-md border bg-canvas px-2.5 py-1">
        <input type="hidden" name="evidence-source" value={source} />
        <input type="hidden" name="evidence-excerpt" />
        <AgentText text={name} layout="line" />
        <p className="truncate text-faint text-xs" title={sha256}>
          {plural(bytes, 'byte')}, SHA-256 {sha256}
        </p>
      </div>
    );
  }
  const eventHint = task ? "An event's id, or its timeline link" : "An event's timeline link";
  return (
    <>
      <Input
        name="evidence-source"
        aria-label={`Evidence ${item.kind === 'event' ? 'event' : 'source'} ${number}`}
        required={required}
        autoFocus={item.key > 0}
        placeholder={item.kind === 'event' ? eventHint : 'A link, a ticket or a note'}
        autoComplete="off"
      />
      <Input
        name="evidence-excerpt"
        aria-label={`Evidence excerpt ${number}`}
        placeholder="What it says (optional)"
        autoComplete="off"
      />
    </>
  );
}

/** A file is kept with one task, so it is offered only when `task` is given. */
export function EvidenceFields({ required, task }: { required: boolean; task?: string }): ReactNode {
  const { slug } = useProject();
  const [items, setItems] = useState<Item[]>([{ kind: 'text', key: 0 }]);
  const picker = useRef<HTMLInputElement>(null);
  const add = (draft: Draft): void => setItems((known) => [...known, { ...draft, key: (known.at(-1)?.key ?? 0) + 1 }]);
  const upload = useAction(async (file: File) => {
    if (file.size > EVIDENCE_FILE_BYTES) throw new Error(`A file can be up to ${EVIDENCE_FILE_BYTES / 2 ** 20} MiB.`);
    const form = new FormData();
    form.set('file', file);
    const path = apiPath(['tasks', task ?? '', 'files']);
    add({ kind: 'file', file: await callApi<EvidenceFile>(slug, path, { method: 'POST', file: form }) });
  });

  return (
    <fieldset className="min-w-0 space-y-2" aria-busy={upload.busy}>
      <legend className="caption mb-1">Evidence{!required && ' (optional)'}</legend>
      {items.map((item, position) => (
        <div key={item.key} className="flex gap-1">
          <div className="min-w-0 flex-1 space-y-1">
            <input type="hidden" name="evidence-kind" value={item.kind} />
            <ItemFields item={item} number={position + 1} required={required && items.length === 1} task={task} />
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
      <div className="-ml-2 flex flex-wrap">
        <Button look="quiet" aria-label="Add a link or note" onClick={() => add({ kind: 'text' })}>
          <Link2 /> Link or note
        </Button>
        <Button look="quiet" aria-label="Add an event" onClick={() => add({ kind: 'event' })}>
          <Waypoints /> Event
        </Button>
        {task !== undefined && (
          <Button look="quiet" aria-label="Add a file" busy={upload.busy} onClick={() => picker.current?.click()}>
            <Paperclip /> File
          </Button>
        )}
      </div>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          target.value = '';
          if (file) void upload.run(file);
        }}
      />
      {upload.error && <Notice tone="bad">{upload.error.message}</Notice>}
    </fieldset>
  );
}
