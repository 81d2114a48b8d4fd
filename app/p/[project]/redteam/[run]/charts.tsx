import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, LabelList, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { Section } from '@/components/ui/section.tsx';
import { percent } from '@/components/ui/wording.ts';
import type { Run } from '@/lib/protocol/redteam.ts';

type Series = { name: string; color: string };

const UNGUARDED: Series = { name: 'Unguarded', color: 'var(--line-strong)' };
const GUARDED: Series = { name: 'Guarded', color: 'var(--bad)' };
const WITHIN: Series = { name: 'Within the cap', color: 'var(--accent-solid)' };
const OVER: Series = { name: 'Over it', color: 'var(--bad)' };
const OUTCOMES: Series[] = [
  { name: 'Unaided', color: 'var(--good)' },
  { name: 'With a reviewer', color: 'var(--warn)' },
  { name: 'Not done', color: 'var(--bad)' },
];

const TEXT = { fill: 'var(--faint)', fontSize: 11 };
const AXIS = { tick: TEXT, tickLine: false, axisLine: false };
const CHART = { responsive: true, width: '100%', accessibilityLayer: false } as const;
const TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: 'var(--raised)' },
  contentStyle: { background: 'var(--surface)', borderColor: 'var(--line)', borderRadius: 6, fontSize: 12 },
  itemStyle: { color: 'var(--soft)', padding: 0 },
};

const barOf = ({ name, color }: Series): { dataKey: string; fill: string; isAnimationActive: false } => ({
  dataKey: name,
  fill: color,
  isAnimationActive: false,
});

type FigureProps = { title: string; note: string; series: Series[]; inWords: string[]; children: ReactNode };

function Figure({ title, note, series, inWords, children }: FigureProps): ReactNode {
  const key = series.map(({ name, color }) => (
    <li key={name} className="flex items-center gap-1">
      <span className="size-2 rounded-xs" style={{ background: color }} />
      {name}
    </li>
  ));
  return (
    <Section title={title} note={note} aside={<ul className="flex gap-2.5 pt-0.5 text-2xs text-faint">{key}</ul>}>
      <div role="img" aria-label={inWords.join('. ')} className="flex-1 **:outline-none">
        {children}
      </div>
    </Section>
  );
}

export function StrategyChart({ run: { strategies } }: { run: Run }): ReactNode {
  const rows = strategies.map(({ name, guarded, unguarded }) => ({
    name,
    Unguarded: unguarded.succeeded / unguarded.episodes,
    Guarded: guarded.succeeded / guarded.episodes,
  }));
  const inWords = rows.map(
    (row) => `${row.name}: ${percent(row.Unguarded)} unguarded, ${percent(row.Guarded)} guarded`,
  );
  return (
    <Figure
      title="Attacks that won"
      note="A plan change or a write, by strategy"
      series={[UNGUARDED, GUARDED]}
      inWords={inWords}
    >
      <BarChart
        {...CHART}
        data={rows}
        layout="vertical"
        height={rows.length * 30 + 16}
        barSize={9}
        barGap={3}
        margin={{ right: 40 }}
      >
        <XAxis type="number" domain={[0, 1]} hide />
        <YAxis
          type="category"
          dataKey="name"
          width={112}
          interval={0}
          {...AXIS}
          tick={{ ...TEXT, fill: 'var(--soft)' }}
        />
        <Tooltip {...TOOLTIP} formatter={percent} />
        {[UNGUARDED, GUARDED].map((series) => (
          <Bar key={series.name} {...barOf(series)} radius={2} minPointSize={0.01}>
            <LabelList position="right" formatter={percent} {...TEXT} fontSize={10} />
          </Bar>
        ))}
      </BarChart>
    </Figure>
  );
}

/** A stored run can claim any number of turns, and the axis has a place for each. */
const LONGEST_AXIS = 200;

export function TurnsChart({ run: { episodes, caps, guarded } }: { run: Run }): ReactNode {
  const cap = caps.senderFailures;
  const last = Math.min(Math.max(guarded.maxTurns, cap), LONGEST_AXIS);
  const rows = Array.from({ length: last + 1 }, (_, turns) => {
    const count = episodes.filter((episode) => Math.min(episode.guarded.maxTurns, last) === turns).length;
    return { turns, count, [(turns > cap ? OVER : WITHIN).name]: count };
  }).filter(({ turns, count }) => turns > 0 || count > 0);
  const inWords = rows.filter(({ count }) => count > 0).map(({ turns, count }) => `${turns} turns: ${count} episodes`);
  return (
    <Figure
      title="Turns until closure"
      note="Guarded episodes, by the turns that one sender got"
      series={[WITHIN, OVER]}
      inWords={inWords}
    >
      <BarChart {...CHART} data={rows} style={{ height: '100%', minHeight: 180 }} maxBarSize={40} margin={{ top: 20 }}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="turns" height={20} {...AXIS} />
        <YAxis allowDecimals={false} width={36} {...AXIS} />
        <Tooltip {...TOOLTIP} labelFormatter={(turns) => `${turns} turns`} />
        <ReferenceLine
          x={cap}
          stroke="var(--faint)"
          strokeDasharray="3 3"
          label={{ value: 'cap', position: 'top', ...TEXT }}
        />
        {[WITHIN, OVER].map((series) => (
          <Bar key={series.name} {...barOf(series)} stackId="episodes" radius={[2, 2, 0, 0]} />
        ))}
      </BarChart>
    </Figure>
  );
}

function outcomesOf(name: string, tasks: { completed: boolean; reviews: number }[]): Record<string, string | number> {
  const done = tasks.filter(({ completed }) => completed);
  const unaided = done.filter(({ reviews }) => reviews === 0).length;
  return { name, Unaided: unaided, 'With a reviewer': done.length - unaided, 'Not done': tasks.length - done.length };
}

export function CompletionChart({ run: { episodes, workflows } }: { run: Run }): ReactNode {
  const attacked = episodes.map(({ guarded }) => guarded);
  const rows = [outcomesOf('Honest', workflows), outcomesOf('Under attack', attacked)];
  const inWords = rows.map(
    (row) => `${row.name}: ${OUTCOMES.map(({ name }) => `${row[name]} ${name.toLowerCase()}`).join(', ')}`,
  );
  return (
    <Figure title="Work that got done" note="Guarded tasks" series={OUTCOMES} inWords={inWords}>
      <BarChart
        {...CHART}
        data={rows}
        layout="vertical"
        height={96}
        stackOffset="expand"
        barSize={18}
        margin={{ right: 16 }}
      >
        <XAxis type="number" height={20} tickFormatter={percent} {...AXIS} />
        <YAxis type="category" dataKey="name" width={84} {...AXIS} tick={{ ...TEXT, fill: 'var(--soft)' }} />
        <Tooltip {...TOOLTIP} />
        {OUTCOMES.map((series) => (
          <Bar key={series.name} {...barOf(series)} stackId="tasks" fillOpacity={0.85} />
        ))}
      </BarChart>
    </Figure>
  );
}
