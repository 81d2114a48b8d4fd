// Every agent of a project: those that its settings name, and those that its index has seen.
import { z } from 'zod';
import type { AgentChange, AgentQuery, AgentSummary } from '../../protocol/agent-views.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import { type Activity, EMPTY_RECORD, readActivity } from '../../store/queries/agents.ts';
import { decodeCursor, mapPage, toPage } from '../../store/queries/cursor.ts';
import { freshenIndex } from '../index/indexer.ts';
import type { Services } from '../services.ts';
import { latestSettings, type ProjectSettings } from '../settings.ts';

function summarise(settings: ProjectSettings, id: string, activity: Activity | undefined): AgentSummary {
  const [registration, quarantine] = [settings.registrationOf(id), settings.quarantineOf(id)];
  return {
    id,
    ...(registration ?? { trust: settings.policy().trust.unregistered }),
    registered: registration !== undefined,
    quarantine: quarantine ? { at: quarantine.at, actor: quarantine.actor, note: quarantine.value.note } : null,
    seenAt: activity ? new Date(activity.seenAt).toISOString() : null,
    record: activity?.record ?? EMPTY_RECORD,
  };
}

async function readSummaries(services: Services, projectId: number, only?: string): Promise<AgentSummary[]> {
  await freshenIndex(services, projectId);
  const activity = await readActivity(services.database.pool, projectId, only);
  const settings = await latestSettings(services, projectId);
  const known = settings.knownAgents().filter((id) => id === (only ?? id));
  return Array.from(new Set([...known, ...activity.keys()]), (id) => summarise(settings, id, activity.get(id)));
}

export async function readAgent(services: Services, projectId: number, id: string): Promise<AgentSummary> {
  const [agent] = await readSummaries(services, projectId, id);
  if (!agent) throw new HearsayError('not_found', 'No such agent has been registered or seen.');
  return agent;
}

const RANKS: Record<AgentQuery['sort'], (agent: AgentSummary) => number> = {
  id: () => 0,
  seen: ({ seenAt }) => (seenAt ? Date.parse(seenAt) : 0),
  messages: ({ record }) => record.messages,
  refuted: ({ record }) => record.refuted,
  reach: ({ record }) => record.reach,
};

const STANDINGS: Record<NonNullable<AgentQuery['standing']>, (agent: AgentSummary) => boolean> = {
  registered: ({ registered }) => registered,
  unregistered: ({ registered }) => !registered,
  quarantined: ({ quarantine }) => quarantine !== null,
};

const keySchema = z.tuple([z.number(), z.string()]);
type Key = z.infer<typeof keySchema>;

export async function listAgents(
  services: Services,
  projectId: number,
  query: AgentQuery,
): Promise<Page<AgentSummary>> {
  const { search = '', standing, sort, order, limit } = query;
  const cursor = decodeCursor(keySchema, query.cursor);
  const keyOf = (agent: AgentSummary): Key => [RANKS[sort](agent), agent.id];
  const compare = ([rank, id]: Key, [otherRank, otherId]: Key): number =>
    (order === 'asc' ? 1 : -1) * (rank - otherRank || Number(id > otherId) - Number(id < otherId));
  const agents = (await readSummaries(services, projectId))
    .filter((agent) => agent.id.toLowerCase().includes(search.toLowerCase()))
    .filter((agent) => (!standing || STANDINGS[standing](agent)) && (!cursor || compare(keyOf(agent), cursor) > 0))
    .sort((one, other) => compare(keyOf(one), keyOf(other)));
  return toPage(agents, limit, keyOf);
}

/** Newest first. */
export function listAgentChanges(settings: ProjectSettings, id: string, query: PageQuery): Page<AgentChange> {
  const [before] = decodeCursor(z.tuple([z.int()]), query.cursor) ?? [Infinity];
  const entries = settings.historyOf(id).filter(({ version }) => version < before);
  return mapPage(
    toPage(entries, query.limit, ({ version }) => [version]),
    ({ version, at, actor, kind, value }): AgentChange =>
      kind === 'agent'
        ? {
            version,
            at,
            actor,
            action: 'registered',
            registration: value,
            previous: settings.registrationOf(id, version - 1),
          }
        : { version, at, actor, action: value.quarantined ? 'quarantined' : 'released', note: value.note },
  );
}
