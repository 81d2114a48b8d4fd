'use client';

import { type ReactNode, useDeferredValue, useState } from 'react';
import type { Page, TaskSummary } from '@/lib/protocol/views.ts';
import { revealAsString } from '../agent-text/reveal.ts';
import { apiPath } from '../api/api-path.ts';
import { useApi } from '../api/use-api.ts';
import { Choices } from './choices.tsx';
import { FilterChip } from './filter-chip.tsx';

type Props = { task: string | null; onChange: (task: string | null) => void };

function TaskChoices({ task, onChange }: Props): ReactNode {
  const [typed, setTyped] = useState('');
  const path = apiPath(['tasks'], { search: useDeferredValue(typed), limit: 20 });
  const { data, error } = useApi<Page<TaskSummary>>(path, { keepPreviousData: true });
  return (
    <Choices
      label="Task"
      choices={data?.items.map(({ id }) => ({ value: id, name: revealAsString(id) })) ?? []}
      whenEmpty={error?.message ?? (data ? 'No task matches.' : 'Loading…')}
      chosen={task === null ? [] : [task]}
      typed={typed}
      onType={setTyped}
      onChoose={(chosen) => onChange(chosen === task ? null : chosen)}
    />
  );
}

/** Offers the latest tasks, and finds others by part of an id or a goal. */
export function TaskFilter({ task, onChange }: Props): ReactNode {
  return (
    <FilterChip label="Task" chosen={task && revealAsString(task)} onClear={() => onChange(null)}>
      {(close) => (
        <TaskChoices
          task={task}
          onChange={(chosen) => {
            onChange(chosen);
            close();
          }}
        />
      )}
    </FilterChip>
  );
}
