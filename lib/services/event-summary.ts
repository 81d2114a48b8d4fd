import { startOf } from '../guard/digest.ts';
import type { Decision } from '../protocol/decision.ts';
import type { HearsayEvent } from '../protocol/events.ts';

const SUMMARY_LENGTH = 160;

function describe(event: HearsayEvent, { diff = [] }: Decision): string {
  switch (event.type) {
    case 'task':
      return event.goal ?? '';
    case 'message':
      return event.text;
    case 'verification':
      return `${event.outcome}: ${event.source}`;
    case 'refusal':
      return event.reason;
    case 'plan':
      return diff.map(({ op, title }) => `${op} ${startOf(title, SUMMARY_LENGTH)}`).join('; ');
    case 'tool_call':
      return event.tool;
    case 'tool_result':
      return event.ok ? 'succeeded' : 'failed';
    case 'review':
      return `${event.action}: ${event.reason}`;
  }
}

/** One short line by which a person can recognise an event. */
export function summaryOf(event: HearsayEvent, decision: Decision): string {
  const text = describe(event, decision);
  return text.length > SUMMARY_LENGTH ? `${startOf(text, SUMMARY_LENGTH)}…` : text;
}
