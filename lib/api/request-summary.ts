import { revisionOf } from '../guard/request/queueing.ts';
import { standingOf } from '../guard/request/request.ts';
import { pagePaths } from '../protocol/paths.ts';
import type { RequestSummary } from '../protocol/views.ts';
import type { Caller } from '../services/caller.ts';
import type { StoredRequest } from '../store/queries/requests.ts';
import type { Server } from './route.ts';

export function toRequestSummary(request: StoredRequest, { project }: Caller, { origin }: Server): RequestSummary {
  const { id, task, mode, peer, receiver, target, withheld, since } = request;
  return {
    ...standingOf(request),
    task,
    mode,
    peer,
    receiver,
    target,
    withheld,
    since: new Date(since).toISOString(),
    revision: revisionOf(request),
    url: origin + pagePaths.request(project.slug, id),
  };
}
