// What led to a call that cites nothing and needs no grounds. It is for the record only: no verdict depends on it.
import type { EventOf } from '../../protocol/events.ts';
import type { Step } from '../../protocol/step.ts';
import type { Context } from '../context.ts';
import { agentOf } from '../exposure.ts';
import type { MessageFact } from '../facts.ts';
import { keepLatest } from '../state.ts';

const MOST_OPEN_ASKS = 16;

export function noteAsk(context: Context, { id, to, ask }: MessageFact): void {
  if (!ask || !('tool' in ask)) return;
  const agent = agentOf(context, to);
  const asks = keepLatest(agent.asks ?? [], { tool: ask.tool, message: id }, MOST_OPEN_ASKS);
  context.state.set('agent', to, { ...agent, asks });
}

/** The messages that asked its agent for this tool since it last called it, and the causes of the call's step. */
export function takePrompts(
  context: Context,
  { by, tool }: EventOf<'tool_call'>,
  step: Step | undefined,
  happened: boolean,
): string[] {
  const agent = agentOf(context, by);
  const asked = agent.asks?.filter((ask) => ask.tool === tool) ?? [];
  if (happened && asked.length > 0)
    context.state.set('agent', by, { ...agent, asks: agent.asks?.filter((ask) => ask.tool !== tool) });
  return [...asked.map(({ message }) => message), ...((step && context.state.get('run', step.id)?.shapedBy) ?? [])];
}
