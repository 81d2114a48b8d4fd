import type { Verdict } from '@/lib/protocol/decision.ts';
import type { Mode, Outcome } from '@/lib/protocol/events.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import type { Tone } from '../ui/badge.tsx';
import { isFlagged } from './entry.ts';

export type Status = { label: string; tone: Tone };

export const OUTCOME_TONES: Record<Outcome, Tone> = { confirmed: 'good', refuted: 'bad', inconclusive: 'warn' };

const MESSAGE_STATUS: Record<Verdict, Status> = {
  allow: { label: 'Delivered', tone: 'neutral' },
  verify: { label: 'Delivered to verify', tone: 'info' },
  wait: { label: 'Held', tone: 'warn' },
  reject: { label: 'Withheld', tone: 'bad' },
  closed: { label: 'Closed', tone: 'closed' },
};

/** What became of an event. In an observed task nothing is stopped, so a refusal reads as a flag. */
export function statusOf({ event, decision }: Entry, mode: Mode): Status {
  if (!decision) return { label: 'Not judged yet', tone: 'neutral' };
  if (isFlagged(decision) && mode === 'observed') return { label: 'Flagged', tone: 'warn' };
  if (event.type === 'message') return MESSAGE_STATUS[decision.verdict];
  if (isFlagged(decision)) return { label: 'Refused', tone: 'bad' };
  if (event.type === 'plan') return { label: 'Applied', tone: 'good' };
  return { label: event.type === 'tool_call' ? 'Allowed' : 'Recorded', tone: 'neutral' };
}
