import { Graph, layout } from '@dagrejs/dagre';
import type { Influence, InfluenceQuery } from '@/lib/protocol/agent-views.ts';

export const NODE = { width: 156, height: 30 };
/** Past these a drawing stops being legible. The table has the rest. */
const MOST = { agents: 20, edges: 26 };

/** Keeps the two directions of a pair apart. */
const LANE = 6;

type Point = { x: number; y: number };
type Drawing = {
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
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: 12, edgesep: 6, ranksep: 130, marginx: 8, marginy: 8 });
  for (const id of agents) graph.setNode(nameOf(id), { ...NODE });
  for (const { from, to } of drawn) graph.setEdge(nameOf(from), nameOf(to), { width: 32, height: 14, labelpos: 'c' });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();

  const route = (edge: Influence): Point[] => {
    const [from, to] = [graph.node(nameOf(edge.from)), graph.node(nameOf(edge.to))];
    // The library aims at a node's centre, which takes a line behind its neighbours. These leave and arrive at its sides.
    const way = Math.sign(to.x - from.x);
    const lane = drawn.some((other) => other.from === edge.to && other.to === edge.from) ? -LANE * way : 0;
    const side = ({ x, y }: Point, towards: number): Point => ({ x: x + (towards * NODE.width) / 2, y: y + lane });
    // Every second bend is in a column of nodes, and has to pass it level.
    const bends = (graph.edge(nameOf(edge.from), nameOf(edge.to)).points as Point[])
      .slice(1, -1)
      .flatMap((point, index) =>
        index % 2 === 0 ? point : [-way, way].map((end) => ({ ...side(point, end), y: point.y })),
      );
    return [side(from, way), ...bends, side(to, -way)];
  };
  return {
    width,
    height,
    nodes: agents.map((id) => ({ ...graph.node(nameOf(id)), id })),
    edges: drawn.map((edge) => ({
      ...graph.edge(nameOf(edge.from), nameOf(edge.to)),
      points: route(edge),
      edge,
      count: edge[by],
    })),
  };
}

/** An SVG path that is level at each of the points. */
export function curveThrough(points: Point[]): string {
  const pieces = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
  });
  return pieces.join(' ');
}
