import { compileArgsSchema } from './args-schema.ts';
import { HearsayError, parseInput } from './errors.ts';
import { type EventOf, type Mode, type SentEvent, sentEventSchema } from './events.ts';
import { trimJson } from './json-text.ts';
import { parseJson } from './json-value.ts';
import { LIMITS } from './limits.ts';

/** A valid event with the bytes that it came in. It keeps the fields that the protocol does not name: signatures cover them. */
export type ParsedEvent = { event: SentEvent; body: Buffer };

function checkTask(event: EventOf<'task'>, mode: Mode): void {
  const refuse = (path: string, cause: string): never => {
    throw new HearsayError('invalid_input', `${path}: ${cause}`, path);
  };
  if (mode === 'guarded') {
    if (!event.planner) refuse('planner', 'is required in a guarded task');
    if (!event.agents) refuse('agents', 'is required in a guarded task');
    if (event.principal) refuse('principal', 'is for observed tasks only; register the agent as a principal instead');
  }
  for (const [index, { allow }] of (event.tools ?? []).entries()) {
    try {
      if (allow) compileArgsSchema(allow.args);
    } catch (error) {
      refuse(`tools[${index}].allow.args`, `is not a usable JSON Schema (${(error as Error).message})`);
    }
  }
}

export function parseEvent(bytes: Buffer, mode: Mode): ParsedEvent {
  const body = trimJson(bytes);
  if (body.length > LIMITS.eventBytes) {
    throw new HearsayError('too_large', `The event is larger than the limit of ${LIMITS.eventBytes / 2 ** 20} MiB.`);
  }
  const value = parseJson(body);
  parseInput(sentEventSchema, value);
  // The event schemas neither transform nor fill in, so the value that passed them is the event.
  const event = value as SentEvent;
  if (event.type === 'task') checkTask(event, mode);
  if (event.type === 'verification' && event.reviewer)
    throw new HearsayError('invalid_input', 'reviewer: is written only by the server', 'reviewer');
  return { event, body };
}
