// What an erasure leaves in each row of a task's log.
import { RemainingWords } from '../../guard/erasure/remaining-words.ts';
import { scrubDecision } from '../../guard/erasure/scrub-decision.ts';
import type { Decision } from '../../protocol/decision.ts';
import type { HearsayEvent } from '../../protocol/events.ts';
import { parseStoredJson, stringifyJson } from '../../protocol/json-value.ts';
import type { LogRow } from '../../store/erasure/log-rows.ts';
import { giveWay } from '../pace/give-way.ts';

export type EventRow = LogRow & { event: HearsayEvent };

export type Remains = {
  words: RemainingWords;
  /** The events whose bodies go now, as they were. */
  taken: EventRow[];
  /** The rows that change, as they are to be: those, and the rows whose decisions quote them. */
  changed: LogRow[];
  /** All rows, as they are to be. */
  left: LogRow[];
};

function scrubDecisionJson(json: string, words: RemainingWords): string {
  return stringifyJson(scrubDecision(parseStoredJson<Decision>(json), words));
}

/** What an earlier erasure took counts as chosen, so that the words which it shared with these go too. */
export async function remainsOf(rows: LogRow[], isChosen: (row: EventRow) => boolean): Promise<Remains> {
  const words = new RemainingWords();
  const lost = new Map<number, EventRow>();
  for (const row of rows) {
    await giveWay();
    if (!row.body) continue;
    const opened = { ...row, event: parseStoredJson<HearsayEvent>(row.body.toString()) };
    if (row.wasErased || isChosen(opened)) lost.set(row.seq, opened);
    else words.keep(opened.event);
  }
  const plans = new Map<string, HearsayEvent>();
  for (const { seq, id, table, decision } of rows) {
    await giveWay();
    const event = lost.get(seq)?.event;
    if (event) words.lose(event, table === 'events');
    if (event?.type === 'plan') plans.set(id, event);
    const plan = plans.get(id);
    if (plan && decision) words.loseMadeIds(plan, parseStoredJson(decision));
  }
  const skeletons = new Map<number, Buffer>();
  for (const [seq, { event }] of lost) {
    await giveWay();
    skeletons.set(seq, Buffer.from(stringifyJson(words.skeletonOf(event))));
  }

  const taken = [...lost.values()].filter(({ wasErased }) => !wasErased);
  const remains: Remains = { words, taken, changed: [], left: [] };
  for (const row of rows) {
    await giveWay();
    const body = skeletons.get(row.seq) ?? row.body;
    const left = { ...row, body, decision: row.decision && scrubDecisionJson(row.decision, words) };
    const losesBody = lost.has(row.seq) && !(row.wasErased && body?.equals(row.body as Buffer));
    if (losesBody || left.decision !== row.decision) remains.changed.push(left);
    remains.left.push(left);
  }
  return remains;
}
