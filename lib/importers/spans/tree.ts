// One trace's spans as a forest, in an order that does not depend on the order in which they came.
import type { Span } from '../../protocol/span.ts';
import { type Role, roleOf } from './roles.ts';

/** A span's start or end. `tick` orders those with the same time by their place in the tree. */
export type Moment = { time: bigint; tick: number };

export type SpanNode = {
  span: Span;
  role: Role;
  parent?: SpanNode;
  children: SpanNode[];
  /** The sibling that starts next. */
  next?: SpanNode;
  /** Tells apart the calls that one model's span stands for. */
  ordinal?: number;
  start: Moment;
  end: Moment;
};

/** In the year 2255. Later times would not fit the signed 64 bits in which events are ordered. */
const LATEST = 9n * 10n ** 18n;
const MILLISECOND = 1_000_000n;

const compare = <Value>(one: Value, other: Value): number => (one < other ? -1 : one > other ? 1 : 0);
const within = (time: bigint, low: bigint, high: bigint): bigint => (time < low ? low : time > high ? high : time);

export const byMoment = (one: Moment, other: Moment): number => compare(one.time, other.time) || one.tick - other.tick;

const bySpanTimes = (one: Span, other: Span): number =>
  compare(one.start, other.start) || compare(one.end, other.end) || compare(one.spanId, other.spanId);

/** Cuts each cycle of parents at the first of its spans that a walk from the earliest span meets twice. */
function cutCycles(nodes: SpanNode[]): void {
  const walks = new Map<SpanNode, number>();
  for (const [walk, first] of nodes.entries()) {
    let node: SpanNode | undefined = first;
    for (; node && !walks.has(node); node = node.parent) walks.set(node, walk);
    if (node && walks.get(node) === walk) node.parent = undefined;
  }
}

/** The time by which a span must have ended, if its own may be wrong. */
function deadlineOf({ span, parent, next }: SpanNode): bigint {
  // The JavaScript SDK rounds each start down to a millisecond and keeps the duration, so spans seem to overlap.
  const overruns = (limit: bigint): boolean => span.end > limit && span.end - limit < MILLISECOND;
  const nextStart =
    next && next.span.start % MILLISECOND === 0n && overruns(next.span.start) ? next.span.start : LATEST;
  if (!parent) return within(nextStart, 0n, LATEST);
  // Clocks differ between services, so a remote call that would fit in its parent ends within it.
  const isRemote = parent.span.resource.attributes['service.name'] !== span.resource.attributes['service.name'];
  const fits = isRemote && span.kind !== 'consumer' && span.end - span.start <= parent.span.end - parent.span.start;
  // Work that outlives its parent by more than rounding can explain really did.
  const heldBack = parent.end.time < parent.span.end && span.end - parent.span.end < MILLISECOND;
  const isRounded = parent.span.start % MILLISECOND === 0n && overruns(parent.end.time);
  return within(nextStart, parent.start.time, fits || heldBack || isRounded ? parent.end.time : LATEST);
}

function settleTimes(node: SpanNode): void {
  const { span, parent, start, end } = node;
  const deadline = deadlineOf(node);
  start.time = within(span.start, parent?.start.time ?? 0n, deadline);
  end.time = within(span.end, start.time, deadline);
}

/** The nodes, each before its descendants, and siblings by their start. */
export function treeOf(spans: readonly Span[]): SpanNode[] {
  const nodes = spans.toSorted(bySpanTimes).map(
    (span): SpanNode => ({
      span,
      role: roleOf(span),
      parent: undefined,
      children: [],
      next: undefined,
      start: { time: 0n, tick: 0 },
      end: { time: 0n, tick: 0 },
    }),
  );
  const byId = new Map(nodes.map((node) => [node.span.spanId, node]));
  for (const node of nodes) node.parent = node.span.parentId === undefined ? undefined : byId.get(node.span.parentId);
  cutCycles(nodes);
  const roots: SpanNode[] = [];
  for (const node of nodes) {
    const siblings = node.parent?.children ?? roots;
    const last = siblings.at(-1);
    if (last) last.next = node;
    siblings.push(node);
  }

  const ordered: SpanNode[] = [];
  const stack = roots.reverse();
  for (let tick = 1, node = stack.pop(); node; tick++, node = stack.pop()) {
    if (node.start.tick > 0) {
      node.end.tick = tick;
      continue;
    }
    node.start.tick = tick;
    settleTimes(node);
    ordered.push(node);
    stack.push(node);
    for (const child of node.children.toReversed()) stack.push(child);
  }
  return ordered;
}
