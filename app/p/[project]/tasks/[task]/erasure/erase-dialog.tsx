import { Eraser } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSWRConfig } from 'swr';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useChange } from '@/components/api/use-change.ts';
import { ReasonField } from '@/components/erasure/reason-field.tsx';
import { Button } from '@/components/ui/button.tsx';
import type { Values } from '@/components/ui/form.tsx';
import { FormDialog } from '@/components/ui/form-dialog.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { TaskDetail } from '@/lib/protocol/views.ts';
import { useTask } from '../task-context.ts';

function whatGoes({ events, spans }: TaskDetail, isWhole: boolean): string[] {
  return [
    isWhole
      ? `The text, arguments, outputs and plans of its ${plural(events, 'event')}`
      : 'Its text, arguments, output and evidence',
    'What decisions, requests and the search index took from those words',
    ...(spans > 0 ? [`All of the task's spans (${formatCount(spans)}), which repeat its messages`] : []),
    isWhole ? 'Its evidence files and comments' : 'The files that it cites, and the comments on its request',
  ];
}

function whatStays(isWhole: boolean): string[] {
  return [
    'Ids, the names of agents and tools, times, verdicts and counts',
    isWhole
      ? 'Events of other tasks that repeat the words'
      : 'Other events that repeat the words, such as a relay or a later plan. Each is its own event: erase it too, or the whole task',
    'Backups and exports that were made before now',
  ];
}

function List({ title, items }: { title: string; items: string[] }): ReactNode {
  return (
    <div className="space-y-1">
      <h3 className="caption">{title}</h3>
      <ul className="list-disc space-y-0.5 pl-4 marker:text-faint">
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

/** Erases one event or, without `event`, the whole task. */
export function EraseDialog({ event }: { event?: string }): ReactNode {
  const { slug } = useProject();
  const { task } = useTask();
  const change = useChange(slug);
  const { mutate } = useSWRConfig();
  const isWhole = event === undefined;
  const what = isWhole ? 'task' : 'event';

  async function submit({ reason }: Values): Promise<undefined> {
    await change('POST', ['erasures'], { task: task.id, event, reason });
    await mutate([slug, apiPath(['tasks', task.id])]);
  }

  return (
    <FormDialog
      trigger={
        <Button look="quiet" className="-my-1 text-xs">
          <Eraser /> <span className={isWhole ? 'max-xl:sr-only' : undefined}>Erase {what}</span>
        </Button>
      }
      title={`Erase this ${what}'s content`}
      description="This cannot be undone, and sending it again does not bring it back. The log still verifies."
      submit={`Erase the ${what} for good`}
      onSubmit={submit}
    >
      <List title="Goes" items={whatGoes(task, isWhole)} />
      <List title="Stays" items={whatStays(isWhole)} />
      {task.mode === 'guarded' && (
        <Notice tone="warn">
          If the task is still running, the guard will refuse what it needs the erased words to judge, such as a change
          to an erased plan.
        </Notice>
      )}
      <ReasonField hint="It stays on the record with your name, so do not quote what you erase." />
    </FormDialog>
  );
}
