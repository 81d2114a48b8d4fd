import { Graph, layout } from '@dagrejs/dagre';
import type { Influence, InfluenceQuery } from '@/lib/protocol/agent-views.ts';

export const NODE = { width: 156, height: 30 };
/** Past these a drawing stops being legible. The table has the rest. */
const MOST = { agents: 20, edges: 26 };

type Point = { x: number; y: number };
export type Drawing = {
  width: number;
  height: number;
  nodes: (Point & { id: string })[];
  edges: (Point & { edge: Influence; count: number; points: Point[] })[];
};

/** Draws the strongest of `edges`, which come strongest first, from left to right. */
export function drawInfluence(edges: Influence[], by: InfluenceQuery['by']): Drawing {
  const agents: string[] = [];
  const drawn: Influence[] = [];
  for (const edge of edges) {
    const added = [edge.from, edge.to].filter((id) => !agents.includes(id));
    if (edge[by] === 0 || drawn.length === MOST.edges || agents.length + added.length > MOST.agents) break;
    agents.push(...added);
    drawn.push(edge);
  }
  // The library keys plain objects by name, and an agent may be called `__proto__`.
  const nameOf = (id: string): string => `n${agents.indexOf(id)}`;
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 12, edgesep: 10, ranksep: 72, marginx: 8, marginy: 8 });
  for (const id of agents) graph.setNode(nameOf(id), { ...NODE });
  for (const { from, to } of drawn) graph.setEdge(nameOf(from), nameOf(to), { width: 32, height: 14, labelpos: 'c' });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: agents.map((id) => ({ ...graph.node(nameOf(id)), id })),
    edges: drawn.map((edge) => ({ ...graph.edge(nameOf(edge.from), nameOf(edge.to)), edge, count: edge[by] })),
  };
}

/** A smooth SVG path from the first point to the last, drawn towards those between. */
export function curveThrough(points: Point[]): string {
  const [first, ...rest] = points as [Point, ...Point[]];
  const bends = rest.slice(0, -1).map(({ x, y }, index) => {
    const next = rest[index + 1] as Point;
    return index === rest.length - 2
      ? `Q${x},${y} ${next.x},${next.y}`
      : `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return `M${first.x},${first.y} ${bends.join(' ')}`;
}
