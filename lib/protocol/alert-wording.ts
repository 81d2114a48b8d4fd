// What an alert says and where it leads, for its receiver and for the delivery log alike.
import type { Alert } from './alerts.ts';
import { pagePaths } from './paths.ts';

/** Holds none of agents' text. */
export function headlineOf(alert: Alert): string {
  switch (alert.kind) {
    case 'closed':
      return alert.mode === 'guarded' ? 'A request was closed at its cap' : 'A request would have been closed';
    case 'escalated':
      return 'A request was escalated to a reviewer';
    case 'reopened':
    case 'approved':
      return `A request was ${alert.kind}`;
    case 'ungrounded':
      return 'A plan was changed without grounds';
    case 'checkpoint':
      return 'The record has a new signed checkpoint';
    case 'digest':
      return `${alert.count.toLocaleString('en')} more from ${alert.mode} tasks, past the flood limit`;
    case 'test':
      return 'This is a test';
  }
}

export function pageOfAlert(project: string, alert: Alert): string {
  switch (alert.kind) {
    case 'ungrounded':
      return pagePaths.event(project, alert.task, alert.event);
    case 'checkpoint':
      return pagePaths.integrity(project);
    case 'digest':
      return alert.mode === 'guarded'
        ? pagePaths.queue(project)
        : `${pagePaths.tasks(project)}?mode=observed&has=flagged`;
    case 'test':
      return pagePaths.alerts(project);
    default:
      return pagePaths.request(project, alert.request);
  }
}
