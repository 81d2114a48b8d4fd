import type { SpanSummary } from '@/lib/protocol/span-views.ts';

export type SpanNode = {
  key: string;
  span: SpanSummary;
  parent?: SpanNode;
  children: SpanNode[];
  depth: number;
  /** Its place among its siblings, from 1, and their number. */
  place: [number, number];
  /** Why a span that names a parent stands at the top. */
  fault?: 'orphan' | 'cycle';
  /** Nanoseconds from the start of its trace. */
  offset: number;
  duration: number;
  traceDuration: number;
};

/** No id holds a line break. */
export const spanKey = (trace: string, span: string): string => `${trace}\n${span}`;

function measure(spans: SpanSummary[]): SpanNode[] {
  const extents = new Map<string, { start: bigint; end: bigint }>();
  const timed = spans.map((span) => {
    const start = BigInt(span.start);
    // An exporter may send a span that never ended, or whose clock went back.
    const end = BigInt(span.end) < start ? start : BigInt(span.end);
    const extent = extents.get(span.traceId) ?? { start, end };
    if (start < extent.start) extent.start = start;
    if (end > extent.end) extent.end = end;
    extents.set(span.traceId, extent);
    return { span, start, end, extent };
  });
  return timed
    .sort((one, other) => Number(one.extent.start - other.extent.start) || Number(one.start - other.start))
    .map(({ span, start, end, extent }) => ({
      key: spanKey(span.traceId, span.spanId),
      span,
      children: [],
      depth: 0,
      place: [1, 1],
      offset: Number(start - extent.start),
      duration: Number(end - start),
      traceDuration: Number(extent.end - extent.start),
    }));
}

function cutCycles(nodes: SpanNode[]): void {
  const reachedFrom = new Map<SpanNode, SpanNode>();
  for (const first of nodes) {
    let node: SpanNode | undefined = first;
    for (; node && !reachedFrom.has(node); node = node.parent) reachedFrom.set(node, first);
    // A walk that meets its own trail has gone round.
    if (node && reachedFrom.get(node) === first) Object.assign(node, { parent: undefined, fault: 'cycle' });
  }
}

/** Every span once, each before its children, siblings by their start. It never recurses: a trace can be of any depth. */
export function spanTreeOf(spans: SpanSummary[]): SpanNode[] {
  const nodes = measure(spans);
  const byKey = new Map(nodes.map((node) => [node.key, node]));
  for (const node of nodes) {
    const { traceId, parentId } = node.span;
    node.parent = parentId ? byKey.get(spanKey(traceId, parentId)) : undefined;
    if (parentId && !node.parent) node.fault = 'orphan';
  }
  cutCycles(nodes);
  const roots: SpanNode[] = [];
  for (const node of nodes) (node.parent?.children ?? roots).push(node);

  const ordered: SpanNode[] = [];
  const waiting: SpanNode[] = [];
  const wait = (siblings: SpanNode[], depth: number): void => {
    for (const [index, node] of [...siblings.entries()].reverse())
      waiting.push(Object.assign(node, { depth, place: [index + 1, siblings.length] }));
  };
  wait(roots, 0);
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    ordered.push(node);
    wait(node.children, node.depth + 1);
  }
  return ordered;
}

/** The nodes that no folded node hides. */
export function unfolded(tree: SpanNode[], folded: ReadonlySet<string>): SpanNode[] {
  let hiddenBelow = Number.POSITIVE_INFINITY;
  return tree.filter(({ key, depth }) => {
    if (depth > hiddenBelow) return false;
    hiddenBelow = folded.has(key) ? depth : Number.POSITIVE_INFINITY;
    return true;
  });
}

const UNITS = [
  [3600e9, 'h'],
  [60e9, 'min'],
  [1e9, 's'],
  [1e6, 'ms'],
  [1e3, 'µs'],
] as const;

export function formatDuration(nanoseconds: number): string {
  const [size, unit] = UNITS.find(([least]) => Math.abs(nanoseconds) >= least) ?? [1, 'ns'];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}
