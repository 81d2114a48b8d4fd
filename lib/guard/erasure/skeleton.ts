// What is left of an erased event: a valid event of its type, built from named fields, so that anything else goes.
import { ERASED } from '../../protocol/erased.ts';
import type { HearsayEvent, Tool } from '../../protocol/events.ts';

/** An `allow` of `false` fits no call. */
export function toolSkeleton({ name, effect, allow }: Tool): Tool {
  return { name, effect, allow: allow && { args: false, calls: allow.calls } };
}

/** `isGiven` tells a step id that a sender chose from one that the rules made of a title. */
export function skeletonOf(event: HearsayEvent, isGiven: (id: string) => boolean): HearsayEvent {
  const envelope = { id: event.id, task: event.task, at: event.at };
  switch (event.type) {
    case 'task': {
      const { type, goal, planner, agents, tools, principal } = event;
      return { type, ...envelope, goal: goal && ERASED, planner, agents, tools: tools?.map(toolSkeleton), principal };
    }
    case 'message': {
      const { type, from, to, trust, claim, relays } = event;
      const claimed = claim && { kind: claim.kind, subject: ERASED };
      return { type, ...envelope, from, to, text: ERASED, trust, claim: claimed, relays };
    }
    case 'verification': {
      const { type, message, by, outcome, durationMs, reviewer } = event;
      return { type, ...envelope, message, by, outcome, source: 'about:erased', durationMs, reviewer };
    }
    case 'refusal':
      return { type: event.type, ...envelope, message: event.message, by: event.by, reason: ERASED };
    case 'plan': {
      const steps = event.steps?.map(({ id, status, tool, required }) => ({
        id: id !== undefined && isGiven(id) ? id : undefined,
        title: ERASED,
        status,
        tool,
        required,
      }));
      return { type: event.type, ...envelope, by: event.by, steps, patch: event.patch && [], causes: event.causes };
    }
    case 'tool_call':
      return { type: event.type, ...envelope, by: event.by, tool: event.tool, causes: event.causes };
    case 'tool_result':
      return { type: event.type, ...envelope, by: event.by, call: event.call, ok: event.ok };
    case 'review': {
      const { type, at, by, reviewer, request, action, event: named } = event;
      return { type, ...envelope, at, by, reviewer, request, action, reason: ERASED, evidence: [], event: named };
    }
  }
}
