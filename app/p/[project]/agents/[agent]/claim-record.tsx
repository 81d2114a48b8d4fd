import Link from 'next/link';
import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import type { Tone } from '@/components/ui/badge.tsx';
import { Section } from '@/components/ui/section.tsx';
import { formatCount, plural } from '@/components/ui/wording.ts';
import type { AgentRecord, AgentSummary } from '@/lib/protocol/agent-views.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

const FIGURES: { name: keyof AgentRecord; label: string; tone: Tone; filter: Record<string, string> }[] = [
  { name: 'confirmed', label: 'Confirmed', tone: 'good', filter: { verification: 'confirmed' } },
  { name: 'refuted', label: 'Refuted', tone: 'bad', filter: { verification: 'refuted' } },
  { name: 'inconclusive', label: 'Inconclusive', tone: 'warn', filter: { verification: 'inconclusive' } },
  { name: 'awaited', label: 'Not checked', tone: 'info', filter: { verification: 'awaited' } },
  { name: 'refused', label: 'Turned down', tone: 'neutral', filter: { verification: 'refused' } },
  { name: 'flagged', label: 'Flagged', tone: 'closed', filter: { verdict: 'reject,closed,wait' } },
];

export function ClaimRecord({ agent: { id, record } }: { agent: AgentSummary }): ReactNode {
  const { slug } = useProject();
  const messages = (filter = {}): string =>
    `${pagePaths.messages(slug)}?${new URLSearchParams({ agent: id, ...filter })}`;
  return (
    <Section
      title="Record"
      note="Its claims in every task. Flagged: messages that the guard stopped, or would have."
      aside={
        <Link href={messages()} prefetch={false} className="link py-0.5">
          {plural(record.messages, 'message')}
        </Link>
      }
    >
      <ul className="grid grid-cols-3 gap-2 md:grid-cols-6">
        {FIGURES.map(({ name, label, tone, filter }) => (
          <li key={name}>
            <Link
              href={messages(filter)}
              prefetch={false}
              data-tone={tone}
              className="block rounded-md border px-2.5 py-2 hover:bg-canvas"
            >
              <b
                className={`block font-semibold text-lg tabular-nums ${record[name] > 0 ? 'text-tone' : 'text-faint'}`}
              >
                {formatCount(record[name])}
              </b>{' '}
              <span className="text-soft text-xs">{label}</span>
            </Link>
          </li>
        ))}
      </ul>
    </Section>
  );
}
