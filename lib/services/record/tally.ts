import type { Decision } from '../../protocol/decision.ts';
import { type HearsayEvent, reviewerOf } from '../../protocol/events.ts';
import { passes } from '../../protocol/standing.ts';
import { isStatusTick } from '../../protocol/status-tick.ts';
import type { Tally } from '../../store/tasks.ts';

export const GOAL_LENGTH = 500;
const MOST_AGENTS = 50;

function participantsOf(event: HearsayEvent): string[] {
  if (event.type === 'task' || reviewerOf(event)) return [];
  return event.type === 'message' ? [event.from, event.to] : [event.by];
}

/** Adds a judged event to its task's tally, in place. The lists are replaced, since an earlier tally may share them. */
export function addToTally(tally: Tally, event: HearsayEvent, decision: Decision): void {
  if (event.type === 'task' && passes(decision.verdict)) {
    const { goal, planner, principal, agents = [] } = event;
    tally.goal = goal?.slice(0, GOAL_LENGTH).toWellFormed().replaceAll('\0', '\uFFFD') ?? null;
    tally.planner = planner ?? null;
    tally.members = [...new Set([...agents, planner ?? [], principal ?? []].flat())];
  }
  for (const agent of participantsOf(event)) {
    if (tally.agents.length < MOST_AGENTS && !tally.agents.includes(agent)) tally.agents = [...tally.agents, agent];
  }
  if (event.type === 'message') tally.messages++;
  if (event.type === 'plan' && !isStatusTick(decision)) tally.planChanges++;
  if (!passes(decision.verdict)) tally.flagged++;
}
