import type { Role } from '../protocol/access.ts';
import { HearsayError } from '../protocol/errors.ts';
import { actorOf, type HearsayEvent } from '../protocol/events.ts';
import type { Actor } from '../protocol/review.ts';

export type Project = { id: number; slug: string };

export type Caller = {
  project: Project;
  role: Role;
  /** The id of the key or the person. */
  id: string;
  actor: Actor;
  /** Set for an `agent` key, which is confined to that agent's tasks and events. */
  agent?: string;
  /** Set for a session that a sign-in link started: the key or person that asked for the link. */
  issuer?: string;
};

export function checkMember({ agent }: Caller, members: string[]): void {
  if (agent !== undefined && !members.includes(agent))
    throw new HearsayError('forbidden', "The task does not list this key's agent.");
}

export function checkActor({ agent }: Caller, event: HearsayEvent): void {
  if (agent !== undefined && actorOf(event) !== agent) {
    throw new HearsayError(
      'forbidden',
      'An agent key sends only its own events: the messages that it receives, and what it does.',
    );
  }
}
