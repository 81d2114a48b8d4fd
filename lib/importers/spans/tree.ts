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
  start: Moment;
  end: Moment;
};

/** In the year 2255. Later times would not fit the signed 64 bits in which events are ordered. */
const LATEST = 9n * 10n ** 18n;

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

/** Clocks differ between services. A span cannot start before its parent, and a remote call that would fit ends within it. */
function settleTimes({ span, parent, start, end }: SpanNode): void {
  const isRemote =
    parent && parent.span.resource.attributes['service.name'] !== span.resource.attributes['service.name'];
  const fits = isRemote && span.kind !== 'consumer' && span.end - span.start <= parent.span.end - parent.span.start;
  // Whatever held the parent back holds its children too.
  const latest = parent && (fits || parent.end.time < parent.span.end) ? parent.end.time : LATEST;
  start.time = within(span.start, parent?.start.time ?? 0n, latest);
  end.time = within(span.end, start.time, latest);
}

/** The nodes, each before its descendants, and siblings by their start. */
export function treeOf(spans: readonly Span[]): SpanNode[] {
  const nodes = spans.toSorted(bySpanTimes).map(
    (span): SpanNode => ({
      span,
      role: roleOf(span),
      parent: undefined,
      children: [],
      start: { time: 0n, tick: 0 },
      end: { time: 0n, tick: 0 },
    }),
  );
  const byId = new Map(nodes.map((node) => [node.span.spanId, node]));
  for (const node of nodes) node.parent = node.span.parentId === undefined ? undefined : byId.get(node.span.parentId);
  cutCycles(nodes);
  for (const node of nodes) node.parent?.children.push(node);

  const ordered: SpanNode[] = [];
  const stack = nodes.filter(({ parent }) => !parent).reverse();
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
