import type { Attributes, Span } from '../../protocol/span.ts';
import { digitsIn } from '../traces/fields.ts';

/** The standard names come first, then each library's own. */
const SESSION_KEYS = [
  'session.id',
  'gen_ai.conversation.id',
  'langfuse.session.id',
  'scope.agentic.session',
  'gcp.vertex.agent.session_id',
  'gen_ai.session.id',
  'traceloop.association.properties.session_id',
  'traceloop.association.properties.thread_id',
  'ai.telemetry.metadata.sessionId',
];

function idIn(attributes: Attributes, key: string): string | undefined {
  const value = attributes[key];
  const id = value === undefined ? undefined : digitsIn(value);
  return id?.trim() ? id : undefined;
}

/**
 * The session that one trace's spans name, whatever their order. Where they disagree, the better-known attribute wins,
 * and then the span that began first, which is the outermost: a sub-agent often has a session of its own.
 */
export function sessionOf(spans: readonly Span[]): string | undefined {
  for (const key of SESSION_KEYS) {
    let best: { id: string; start: bigint } | undefined;
    for (const { attributes, resource, start } of spans) {
      const id = idIn(attributes, key) ?? idIn(resource.attributes, key);
      if (id !== undefined && (!best || start < best.start || (start === best.start && id < best.id)))
        best = { id, start };
    }
    if (best) return best.id;
  }
  return undefined;
}
