import { explain } from '../guard/explain.ts';
import { checkRetry } from '../protocol/admission.ts';
import type { Decision } from '../protocol/decision.ts';
import { parseStoredJson } from '../protocol/json-value.ts';
import { parseEvent } from '../protocol/parse-event.ts';
import { passes } from '../protocol/standing.ts';
import { findEvents } from '../store/log.ts';
import { decisions } from '../telemetry/metrics.ts';
import { type Caller, checkActor } from './caller.ts';
import { decide } from './record/decide.ts';
import type { Services } from './services.ts';

/** Decides one event of a guarded task. By the time it returns, the event and the decision are committed. */
export async function guard(services: Services, caller: Caller, bytes: Buffer): Promise<Decision> {
  const { event, body } = parseEvent(bytes, 'guarded');
  checkActor(caller, event);
  const pool = services.database.decisions;
  const judgement = await decide(services, { event, body, caller }, pool);
  if (judgement) {
    decisions.inc({ verdict: judgement.decision.verdict });
    return judgement.decision;
  }

  const [stored] = await findEvents(pool, caller.project.id, [event]);
  if (!stored?.decision) throw new Error("A guarded task's facts name an event that its log lacks.");
  if (!stored.erased) checkRetry(stored.body, body);
  const decision = parseStoredJson<Decision>(stored.decision);
  if (!stored.erased || !passes(decision.verdict)) return { ...decision, duplicate: true };
  // Nothing is left to tell a retry from other content under its id, so what passed then cannot pass now.
  const refusal = { verdict: 'reject', reason: 'erased' } as const;
  return { id: event.id, ...refusal, explanation: explain(refusal), policy: decision.policy, duplicate: true };
}
