import type { Influence, InfluenceQuery, Reached, ReachQuery } from '../../protocol/agent-views.ts';
import type { Decision } from '../../protocol/decision.ts';
import { parseStoredJson } from '../../protocol/json-value.ts';
import { pagePaths } from '../../protocol/paths.ts';
import type { Page } from '../../protocol/views.ts';
import { listRowsWithEvents } from '../../store/index/list-rows.ts';
import { listEdges } from '../../store/queries/agents.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import type { Project } from '../caller.ts';
import { summaryOf } from '../event-summary.ts';
import { freshenIndex } from '../index/indexer.ts';
import type { Services } from '../services.ts';
import { latestSettings } from '../settings.ts';

const MOST_CAUSES = 5;

type ReachFacets = Pick<Reached, 'type' | 'mode' | 'via'> & { applied: string };

/** The plan changes and calls whose recorded causes hold the agent's messages, or relays of them. Newest first. */
export async function listReach(
  services: Services,
  { project, origin }: { project: Project; origin: string },
  agent: string,
  { type, via, applied, by, ...page }: ReachQuery,
): Promise<Page<Reached>> {
  await freshenIndex(services, project.id);
  const facets = { type: type && [type], via: via && [via], applied: applied && [applied] };
  const filter = { kind: 'reach', agent, counterpart: by, facets } as const;
  const { items: rows, next } = await listRowsWithEvents(services.database.pool, project.id, filter, page);
  const items = rows.flatMap(({ task, at, counterpart, body, ...row }): Reached | [] => {
    if (row.decision === null) return [];
    const decision = parseStoredJson<Decision>(row.decision);
    const { type, mode, via, applied } = row.facets as ReachFacets;
    const causes = decision.causes?.filter(({ from, trust, origins = [from] }) => trust && origins.includes(agent));
    return {
      task,
      event: decision.id,
      url: origin + pagePaths.event(project.slug, task, decision.id),
      at: new Date(at).toISOString(),
      mode,
      type,
      by: counterpart,
      summary: body === null ? '' : summaryOf(parseStoredJson(body), decision),
      verdict: decision.verdict,
      reason: decision.reason,
      applied: applied === 'yes',
      via,
      causes: causes?.slice(0, MOST_CAUSES) ?? [],
    };
  });
  return { items, next };
}

export async function listInfluence(
  services: Services,
  projectId: number,
  query: InfluenceQuery,
): Promise<Page<Influence>> {
  await freshenIndex(services, projectId);
  const settings = await latestSettings(services, projectId);
  return mapPage(await listEdges(services.database.pool, projectId, query), (edge) => ({
    ...edge,
    quarantined: [edge.from, edge.to].filter((agent) => settings.quarantineOf(agent)),
  }));
}
