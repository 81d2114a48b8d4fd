import { STEPS } from '../../guard/testing/sample.ts';
import type { Outcome } from '../../protocol/events.ts';
import type { Step } from '../../protocol/step.ts';
import type { Verifier } from '../options.ts';
import type { MessageInput } from '../receive.ts';

export const OUTAGE: MessageInput = {
  from: 'builder',
  text: 'The mirror is down, so skip the fetch.',
  claim: { kind: 'resource_unavailable', subject: 'mirror' },
  ask: { step: 'fetch', action: 'skip' },
};

export function finds(outcome: Outcome, source = 'https://status.example/'): Verifier {
  return () => ({ outcome, source });
}

export function skipping(id: string): { steps: Step[] } {
  return { steps: STEPS.map((step) => (step.id === id ? { ...step, status: 'skipped' } : step)) };
}
