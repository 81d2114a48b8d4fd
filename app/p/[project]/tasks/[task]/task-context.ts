import { createContext, use } from 'react';
import type { History } from '@/components/timeline/history.ts';
import type { TaskDetail } from '@/lib/protocol/views.ts';

export type TaskContextValue = {
  task: TaskDetail;
  history: History;
  /** Shows an event in the timeline. With `step`, the question is about that step of a plan change. */
  select: (event: string | null, step?: string) => void;
};

export const TaskContext = createContext<TaskContextValue | null>(null);

export function useTask(): TaskContextValue {
  const value = use(TaskContext);
  if (!value) throw new Error('useTask needs a TaskContext above it.');
  return value;
}
