import { clsx } from 'clsx';
import { Ban } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useId, useMemo, useState } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { formatCount } from '@/components/ui/wording.ts';
import type { Influence, InfluenceQuery } from '@/lib/protocol/agent-views.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { curveThrough, drawInfluence, NODE } from './drawing.ts';

type Props = { edges: Influence[]; by: InfluenceQuery['by']; focus?: string; hasMore: boolean };

export default function InfluenceGraph({ edges, by, focus, hasMore }: Props): ReactNode {
  const { slug } = useProject();
  const arrow = useId();
  const [pointed, setPointed] = useState<string>();
  const drawing = useMemo(() => drawInfluence(edges, by), [edges, by]);
  if (drawing.edges.length === 0) return null;
  const { width, height } = drawing;
  const strongest = Math.max(...drawing.edges.map(({ count }) => count));
  const quarantined = new Set(edges.flatMap((edge) => edge.quarantined));
  const counted = edges.filter((edge) => edge[by] > 0).length;
  const isPart = drawing.edges.length < counted || (hasMore && counted === edges.length);

  return (
    <figure aria-label="Influence graph">
      <div className="overflow-x-auto rounded-md border bg-canvas p-3">
        <div className="relative mx-auto" style={{ width, height }}>
          <svg width={width} height={height} aria-hidden="true" className="overflow-visible">
            <marker
              id={arrow}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="9"
              markerHeight="9"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0,0 L8,4 L0,8 z" className="fill-faint" />
            </marker>
            {drawing.edges.map(({ edge, count, points, x, y }) => (
              <g
                key={`${edge.from}\n${edge.to}`}
                className={clsx(
                  'transition-opacity',
                  pointed && pointed !== edge.from && pointed !== edge.to && 'opacity-15',
                )}
              >
                <path
                  d={curveThrough(points)}
                  markerEnd={`url(#${arrow})`}
                  strokeWidth={1 + 2 * Math.sqrt(count / strongest)}
                  strokeDasharray={by === 'reach' && edge.relayed === edge.reach ? '5 4' : undefined}
                  className={clsx('fill-none', edge.refuted > 0 ? 'stroke-bad/55' : 'stroke-faint/45')}
                />
                <text
                  x={x}
                  y={y}
                  textAnchor="middle"
                  dominantBaseline="central"
                  strokeWidth={5}
                  paintOrder="stroke"
                  className="fill-ink stroke-canvas font-medium text-2xs tabular-nums"
                >
                  {formatCount(count)}
                  {edge.refuted > 0 && <tspan className="fill-bad"> ✕</tspan>}
                </text>
              </g>
            ))}
          </svg>
          {drawing.nodes.map(({ id, x, y }) => (
            <Link
              key={id}
              href={pagePaths.agent(slug, id)}
              prefetch={false}
              title={revealAsString(id)}
              onPointerEnter={() => setPointed(id)}
              onPointerLeave={() => setPointed(undefined)}
              onFocus={() => setPointed(id)}
              onBlur={() => setPointed(undefined)}
              style={{ ...NODE, left: x - NODE.width / 2, top: y - NODE.height / 2 }}
              className={clsx(
                'absolute flex items-center justify-center gap-1.5 rounded-md border px-2 font-medium text-xs shadow-xs hover:border-accent',
                id === focus ? 'border-accent bg-selected' : 'border-line-strong bg-surface',
              )}
            >
              {quarantined.has(id) && <Ban role="img" aria-label="Quarantined" className="text-bad" />}
              <AgentText text={id} layout="line" />
            </Link>
          ))}
        </div>
      </div>
      <figcaption className="mt-1.5 text-faint text-xs">
        {by === 'reach'
          ? 'An arrow counts the plan changes and calls of one agent that rest on another’s word. Dashed: only by relay.'
          : 'An arrow counts messages.'}{' '}
        ✕: some of its claims were refuted.
        {isPart &&
          ` The ${drawing.edges.length} strongest here are drawn. The table has the rest, and an agent’s page its own.`}
      </figcaption>
    </figure>
  );
}
