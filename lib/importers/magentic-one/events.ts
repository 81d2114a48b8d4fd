import type { EventOf } from '../../protocol/events.ts';
import type { Cast } from '../../protocol/span.ts';
import { eventPiece, type Piece } from '../importer.ts';
import { PLAN_TOO_LONG, stepsOfMarkdown } from '../plans/markdown-plan.ts';
import { cleanOrchestratorText, cleanWorkerText, splitEnding } from './console-noise.ts';
import { type HistoryEntry, isOrchestratorEntry, parseRole } from './history.ts';
import { summariseLedger } from './ledger.ts';
import { isPlanEntry, planMarkdownOf, teamOf } from './plan-entry.ts';

/** Ties an event to its entry in the history, and keeps whatever of the entry the event does not show. */
type EntryMeta = {
  entry: number;
  role: string;
  /** The entry's content, unless that is exactly the event's text. */
  original?: string;
  isPlanTooLong?: true;
  /** "Next speaker" entries that came straight after this one, and only repeat whom it addressed. */
  followedBy?: (HistoryEntry & { entry: number })[];
};
type EntryEvent = (EventOf<'message'> | EventOf<'plan'>) & { meta: EntryMeta };

type Run = { task: string; planner: string; principal?: string; agents: string[]; lastEntry: number };

export function* piecesOf(history: HistoryEntry[], where: string, task: string, cast: Cast): Generator<Piece> {
  const run = describeRun(history, task);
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
  const { planner = run.planner, principal = run.principal } = cast;
  const goal = run.principal && history[0]?.content.trim();
  yield eventPiece(where, { type: 'task', id: 'task', task, goal, planner, agents: run.agents, principal });
  for (const event of events) {
    const place = `${where}: history[${event.meta.entry}]`;
    yield eventPiece(place, event);
    if (event.meta.isPlanTooLong) yield { where: place, reason: PLAN_TOO_LONG };
  }
}

function describeRun(history: HistoryEntry[], task: string): Run {
  const roles = history.map(({ role }) => parseRole(role));
  const planner = roles[history.findIndex(isOrchestratorEntry)]?.speaker ?? '';
  const opener = roles[0]?.speaker;
  const named = roles.flatMap(({ speaker, addressee }) => (addressee ? [speaker, addressee] : [speaker]));
  const briefing = history.find((entry) => isOrchestratorEntry(entry) && isPlanEntry(entry.content));
  return {
    task,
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
  const steps = stepsOfMarkdown(planMarkdownOf(text), run.agents);
  if (!steps) return [{ ...message(planner, planner, content), meta: { ...meta, isPlanTooLong: true } }];
  return [{ type: 'plan', id, task, by: planner, steps, meta: { ...meta, original: content } }];
}
