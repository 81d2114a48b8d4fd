import { HearsayError } from '../../protocol/errors.ts';
import type { Caller } from '../caller.ts';
import type { Services } from '../services.ts';
import { latestSettings } from '../settings.ts';

/**
 * Moves the settings' version, which every process checks as it writes a decision: so it holds everywhere from the
 * moment that this returns. Asking for the state that the agent is in changes nothing.
 */
export async function setQuarantine(
  { settings: cache, database }: Services,
  { project, actor }: Caller,
  agent: string,
  value: { quarantined: boolean; note?: string },
): Promise<void> {
  // One that had been talked round could otherwise silence the principal and every other supervisor.
  if (actor.kind === 'supervisor') throw new HearsayError('forbidden', 'A supervisor agent cannot quarantine.');
  const settings = cache.of(project.id);
  await settings.change(database.pool, actor, () =>
    !!settings.quarantineOf(agent) === value.quarantined ? undefined : { kind: 'quarantine', name: agent, value },
  );
}

/** The agent that an `agent` or supervisor key acts as. */
export function agentOfKey({ agent, actor }: Caller): string | undefined {
  return actor.kind === 'supervisor' ? actor.name : agent;
}

export async function refuseIfQuarantined(services: Services, projectId: number, agent: string): Promise<void> {
  if ((await latestSettings(services, projectId)).quarantineOf(agent))
    throw new HearsayError(
      'forbidden',
      "This key's agent is quarantined. The key works again once an admin releases it.",
    );
}
