import {
  Ban,
  Check,
  CornerDownRight,
  Ellipsis,
  Gavel,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Target,
  Wrench,
  X,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentCode, AgentText } from '@/components/agent-text/agent-text.tsx';
import { isEntryOf, isFlagged } from '@/components/events/entry.ts';
import { summariseDiff } from '@/components/events/operations.ts';
import { REVIEWED } from '@/components/events/review-facts.tsx';
import { OUTCOME_TONES, statusOf } from '@/components/events/status.ts';
import type { History } from '@/components/timeline/history.ts';
import type { Tone } from '@/components/ui/badge.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { EventType, HearsayEvent, Mode, Outcome } from '@/lib/protocol/events.ts';
import { isStatusTick } from '@/lib/protocol/status-tick.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import { useTask } from './task-context.ts';

const ICONS: Record<Exclude<EventType, 'verification'> | Outcome, LucideIcon> = {
  task: Target,
  message: MessageSquare,
  confirmed: Check,
  refuted: X,
  inconclusive: Ellipsis,
  refusal: Ban,
  plan: ListChecks,
  tool_call: Wrench,
  tool_result: CornerDownRight,
  review: Gavel,
};

export function iconOf(event: HearsayEvent): LucideIcon {
  return ICONS[event.type === 'verification' ? event.outcome : event.type];
}

export function toneOf(entry: Entry, mode: Mode): Tone {
  const { event } = entry;
  if (isFlagged(entry.decision)) return statusOf(entry, mode).tone;
  if (event.type === 'verification') return OUTCOME_TONES[event.outcome];
  if (event.type === 'refusal' || (event.type === 'tool_result' && !event.ok)) return 'bad';
  return event.type === 'review' ? 'accent' : statusOf(entry, mode).tone;
}

type Gist = { lead: string; text: string; isCode?: boolean };

const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

function gistOf(entry: Entry, history: History): Gist {
  const { event, decision } = entry;
  switch (event.type) {
    case 'task':
      return { lead: 'Task opened', text: event.goal ?? '' };
    case 'message':
      return { lead: event.from, text: event.text };
    case 'verification':
      return { lead: capitalised(event.outcome), text: event.source, isCode: true };
    case 'refusal':
      return { lead: 'Turned down', text: event.reason };
    case 'tool_call':
      // An excerpt empties large arguments.
      return {
        lead: event.tool,
        text: entry.excerpted && asText(event.args) === '{}' ? '{…}' : asText(event.args),
        isCode: true,
      };
    case 'tool_result':
      return { lead: event.ok ? 'Succeeded' : 'Failed', text: asText(event.output), isCode: true };
    case 'review':
      return { lead: `${REVIEWED[event.action]} by ${event.by}`, text: event.reason };
    case 'plan': {
      const isFirst = isEntryOf('plan', entry) && history.isFirstPlan(entry);
      const { verb, text } = summariseDiff(decision?.diff ?? [], isFirst);
      return {
        lead: isFirst
          ? 'First plan'
          : capitalised(verb ?? (decision && isStatusTick(decision) ? 'progress' : 're-plan')),
        text,
      };
    }
  }
}

/** An event in one line, for a flex row. */
export function EventGist({ entry }: { entry: Entry }): ReactNode {
  const { task, history } = useTask();
  const { lead, text, isCode } = gistOf(entry, history);
  const isOutcome = entry.event.type === 'verification';
  const Text = isCode ? AgentCode : AgentText;
  return (
    <>
      <span
        data-tone={toneOf(entry, task.mode)}
        className={`max-w-44 shrink-0 font-medium ${isOutcome ? 'text-tone' : ''}`}
      >
        <AgentText text={lead} layout="line" />
      </span>
      <Text text={text} layout="line" className="text-soft" />
    </>
  );
}
