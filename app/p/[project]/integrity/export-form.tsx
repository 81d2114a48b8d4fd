import { Download } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { downloadApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Input } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';

/** Both go into a command, and a task's id is an agent's text. */
const plain = (text: string, unsafe: RegExp): string => text.replace(unsafe, '_');

export function ExportForm({ publicKey }: { publicKey: string }): ReactNode {
  const { slug } = useProject();
  const [task, setTask] = useQueryState('task', parseAsString.withDefault(''));
  const file = `${plain(task ? `${slug}-${task}` : slug, /[^\w.-]/g).slice(0, 100)}.jsonl`;
  const download = useAction(() =>
    downloadApi(slug, apiPath(['integrity', 'exports'], { task }), file, { method: 'POST' }),
  );
  return (
    <Section title="Export for an auditor" note="Readable entries with their proofs. Each export goes on the record.">
      <form
        className="flex flex-wrap gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          download.run();
        }}
      >
        <Input
          aria-label="Task"
          placeholder="Task (optional)"
          value={task}
          onChange={(event) => setTask(event.target.value)}
          className="min-w-40 flex-1"
        />
        <Button type="submit" busy={download.busy}>
          {!download.busy && <Download />} {task ? 'Export the task' : 'Export the project'}
        </Button>
      </form>
      {download.error && <Notice tone="bad">{download.error.message}</Notice>}
      <p className="text-soft">The auditor checks it offline. Send the key separately.</p>
      <CodeBlock name="command" code={`hearsay verify ${file} --key ${plain(publicKey, /[^\w/+=-]/g)}`} />
    </Section>
  );
}
