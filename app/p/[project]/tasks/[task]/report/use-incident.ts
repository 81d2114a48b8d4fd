import useSWRImmutable from 'swr/immutable';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { type History, historyOf } from '@/components/timeline/history.ts';
import { excerptsIn, type Incident, incidentOf } from '@/components/timeline/incident.ts';
import { type Loop, loopsOf } from '@/components/timeline/loops.ts';
import type { Entry, Page, RequestSummary } from '@/lib/protocol/views.ts';
import { EXCERPT_LENGTH } from '../entry-pages.ts';
import type { TaskStart } from '../read-task-start.ts';
import { stoppedRequestsPath } from '../stopped-requests.tsx';
import { useEntries } from '../use-entries.ts';

export type Report = { history: History; incident: Incident; loops: Loop[]; requests: Page<RequestSummary> };

const READERS = 4;

async function readReport(slug: string, task: string, entries: Entry[]): Promise<Report> {
  const excerpts = historyOf(entries);
  const waiting = excerptsIn(excerpts, incidentOf(excerpts)).values();
  const wholes = new Map<string, Entry>();
  const reader = async (): Promise<void> => {
    for (const id of waiting) wholes.set(id, await callApi<Entry>(slug, apiPath(['tasks', task, 'events', id])));
  };
  const [requests] = await Promise.all([
    callApi<Page<RequestSummary>>(slug, stoppedRequestsPath(task, { order: 'asc' })),
    ...Array.from({ length: READERS }, reader),
  ]);
  const history = historyOf(entries.map((entry) => wholes.get(entry.event.id) ?? entry));
  return { history, incident: incidentOf(history), loops: loopsOf(entries, EXCERPT_LENGTH), requests };
}

/** The report appears only once all that it quotes has loaded, so that no half of it is printed. */
export function useIncident(
  { task, firstPage }: TaskStart,
  madeAt: string,
): { report?: Report; error?: Error; retry: () => void } {
  const { slug } = useProject();
  const loading = useEntries(task, firstPage);
  const { data, error, mutate } = useSWRImmutable<Report, Error>(
    loading.complete ? { slug, report: task.id, madeAt } : null,
    () => readReport(slug, task.id, loading.entries),
    { shouldRetryOnError: false, compare: Object.is },
  );
  return { report: data, error: loading.error ?? error, retry: loading.error ? loading.retry : () => mutate() };
}
