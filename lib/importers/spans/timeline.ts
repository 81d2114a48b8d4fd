// Collects a trace's events, and gives each its id, its link to a span, and a time of its own.
import type { SentEvent } from '../../protocol/events.ts';
import type { SpanMeta } from '../../protocol/span.ts';
import { fitText, shortHash } from './fit.ts';
import { settingForText } from './missing-text.ts';
import { byMoment, type Moment, type SpanNode } from './tree.ts';

type Body<Event = SentEvent> = Event extends unknown ? Omit<Event, 'id' | 'task' | 'at' | 'meta'> : never;

/** What an event is to its span. A span gives at most one of each. An agent with no span borrows one, for its prompt and answer. */
type Part = 'request' | 'reply' | 'prompt' | 'answer' | 'handoff' | 'return' | 'call' | 'result' | 'plan';

type Draft = { id: string; node: SpanNode; moment: Moment; body: Body; lacksText?: boolean };

/** `trust` holds down a message in the principal's name that may be made of an agent's words. */
export type Message = { from: string; to: string; text: string | undefined; trust?: 'peer' };

const LONGEST_SPAN_ID = 40;

function timeText(time: bigint): string {
  const second = new Date(Number(time / 1_000_000n)).toISOString().slice(0, -4);
  return `${second}${String(time % 1_000_000_000n).padStart(9, '0')}Z`;
}

export class Timeline {
  private readonly drafts: Draft[] = [];
  private readonly traceTag: string;

  constructor(
    private readonly task: string,
    private readonly first: SpanNode,
  ) {
    this.traceTag = shortHash(first.span.traceId);
  }

  /** Returns the event's id. Events of one moment keep the order in which they were added. */
  add(node: SpanNode, part: Part, moment: Moment, body: Body, lacksText?: boolean): string {
    const { spanId } = node.span;
    const id = `${this.traceTag}-${spanId.length > LONGEST_SPAN_ID ? shortHash(spanId) : spanId}-${part}${node.ordinal ?? ''}`;
    this.drafts.push({ id, node, moment, body, lacksText });
    return id;
  }

  say(node: SpanNode, part: Part, moment: Moment, { from, to, text, trust }: Message): void {
    const body = { type: 'message' as const, from, to, text: fitText(text ?? ''), ...(trust && { trust }) };
    this.add(node, part, moment, body, text === undefined);
  }

  /** The events in order, after the task's own if that is given. A time that ties with the last moves on a nanosecond. */
  events(opening?: Body): SentEvent[] {
    const drafts = this.drafts.sort((one, other) => byMoment(one.moment, other.moment));
    if (opening) {
      const { node, moment } = drafts[0] ?? { node: this.first, moment: this.first.start };
      drafts.unshift({ id: 'task', node, moment: { time: moment.time - 1n, tick: 0 }, body: opening });
    }
    let last = -1n;
    return drafts.map(({ id, node: { span }, moment, body, lacksText }) => {
      last = moment.time > last ? moment.time : last + 1n;
      const meta: SpanMeta = { trace: span.traceId, span: span.spanId };
      if (lacksText) meta.missingText = settingForText(span);
      return Object.assign({ type: body.type, id, task: this.task, at: timeText(last) }, body, { meta });
    });
  }
}
