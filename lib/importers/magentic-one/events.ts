import { createHash } from 'node:crypto';
import { HearsayError } from '../../protocol/errors.ts';
import type { EventOf, SentEvent } from '../../protocol/events.ts';
import { stepTitlesOf } from '../plans/step-titles.ts';
import { cleanOrchestratorText, cleanWorkerText, splitEnding } from './console-noise.ts';
import { type HistoryEntry, isOrchestratorEntry, parseRole } from './history.ts';
import { summariseLedger } from './ledger.ts';
import { isPlanEntry, planMarkdownOf, teamOf } from './plan-entry.ts';

/** Real plans are a few thousand characters. Parsed Markdown takes hundreds of times its size in memory. */
const PLAN_LENGTH = 200_000;

/** Ties an event to its entry in the history, and keeps whatever of the entry the event does not show. */
type EntryMeta = {
  entry: number;
  role: string;
  /** The entry's content, unless that is exactly the event's text. */
  original?: string;
  /** "Next speaker" entries that came straight after this one, and only repeat whom it addressed. */
  followedBy?: (HistoryEntry & { entry: number })[];
};
type EntryEvent = (EventOf<'message'> | EventOf<'plan'>) & { meta: EntryMeta };

type Run = { task: string; planner: string; principal?: string; agents: string[]; lastEntry: number };

/** Everything comes from the history alone, so copies of a log with other annotations give the same events. */
export function eventsOf(history: HistoryEntry[]): SentEvent[] {
  const run = describeRun(history);
  const events: EntryEvent[] = [];
  for (const [index, entry] of history.entries()) {
    const previous = events.at(-1);
    if (previous && isNextSpeakerEntry(entry)) {
      previous.meta.followedBy ??= [];
      previous.meta.followedBy.push({ entry: index, ...entry });
    } else {
      events.push(...eventsOfEntry(entry, index, run));
    }
  }
  const { task, planner, principal, agents } = run;
  const goal = principal && history[0]?.content.trim();
  return [{ type: 'task', id: 'task', task, goal, planner, agents, principal }, ...events];
}

function describeRun(history: HistoryEntry[]): Run {
  const digest = createHash('sha256').update(JSON.stringify(history.map(({ role, content }) => [role, content])));
  const roles = history.map(({ role }) => parseRole(role));
  const planner = roles[history.findIndex(isOrchestratorEntry)]?.speaker ?? '';
  const opener = roles[0]?.speaker;
  const named = roles.flatMap(({ speaker, addressee }) => (addressee ? [speaker, addressee] : [speaker]));
  const briefing = history.find((entry) => isOrchestratorEntry(entry) && isPlanEntry(entry.content));
  return {
    task: `magentic-one-${digest.digest('hex').slice(0, 12)}`,
    planner,
    principal: opener === 'human' ? opener : undefined,
    agents: [...new Set([...named, ...teamOf(briefing?.content ?? '')])],
    lastEntry: history.length - 1,
  };
}

function isNextSpeakerEntry({ role, content }: HistoryEntry): boolean {
  return parseRole(role).note === 'thought' && /^Next speaker \S+$/.test(cleanOrchestratorText(content));
}

function eventsOfEntry({ role, content }: HistoryEntry, index: number, run: Run): EntryEvent[] {
  const { task, planner } = run;
  const { speaker, addressee } = parseRole(role);
  const id = `entry-${index}`;
  const meta = { entry: index, role };
  const message = (from: string, to: string, text: string): EntryEvent => {
    return {
      type: 'message',
      id,
      task,
      from,
      to,
      text,
      meta: { ...meta, ...(text !== content && { original: content }) },
    };
  };

  if (speaker !== planner) {
    const { reply, ending } = index === run.lastEntry ? splitEnding(content) : { reply: content };
    const report = message(speaker, addressee ?? planner, cleanWorkerText(reply));
    return ending ? [report, { ...message(planner, planner, ending), id: `${id}-ending`, meta }] : [report];
  }

  const text = cleanOrchestratorText(content);
  if (addressee) return [message(planner, addressee, text)];
  if (!isPlanEntry(text)) return [message(planner, planner, summariseLedger(text) ?? text)];
  const markdown = planMarkdownOf(text);
  if (markdown.length > PLAN_LENGTH) {
    const limit = `${PLAN_LENGTH.toLocaleString('en')} characters`;
    throw new HearsayError('too_large', `history[${index}].content: its plan is longer than the limit of ${limit}`);
  }
  const steps = stepTitlesOf(markdown, run.agents).map((title) => ({ title }));
  return [{ type: 'plan', id, task, by: planner, steps, meta: { ...meta, original: content } }];
}
