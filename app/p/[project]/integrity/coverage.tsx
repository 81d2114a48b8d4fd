import { Check, type LucideIcon, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Section } from '@/components/ui/section.tsx';
import { plural } from '@/components/ui/wording.ts';

type Item = [what: string, detail: string];

const COVERED: Item[] = [
  ['Events', 'Their exact bytes, sender, time and order.'],
  ['Decisions', 'The first on each event, and every later one.'],
  ['Reviews', 'With their reasons, and the hashes of their evidence.'],
  ['Withdrawals and erasures', 'Nothing leaves the record without an entry of its own.'],
  ['Administration', 'Agents, policies, keys, members and exports.'],
];

const NOT_COVERED: Item[] = [
  ['Raw spans', 'Only the events that are mapped from them.'],
  ['Working notes', 'Comments, assignments, alert deliveries and import reports.'],
  ['What was never sent', 'The log proves what it was told, and not that it was told everything.'],
];

function List({ title, icon: Icon, items }: { title: string; icon: LucideIcon; items: Item[] }): ReactNode {
  return (
    <div>
      <h3 className="caption mb-1.5">{title}</h3>
      <ul aria-label={title} className="space-y-2">
        {items.map(([what, detail]) => (
          <li key={what} className="flex gap-2">
            <Icon className="mt-0.5 shrink-0 text-faint" />
            <p>
              <span className="block font-medium">{what}</span> <span className="text-soft">{detail}</span>
            </p>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Coverage({ uncovered }: { uncovered: number }): ReactNode {
  const newest: Item = [
    uncovered > 0 ? `The newest ${plural(uncovered, 'entry', 'entries')}` : 'The newest entries',
    `They are signed in the background, usually within seconds.${uncovered > 0 ? '' : ' None is waiting now.'}`,
  ];
  return (
    <Section title="What a checkpoint covers">
      <div className="grid gap-4 sm:grid-cols-2 sm:gap-12">
        <List title="Covered" icon={Check} items={COVERED} />
        <List title="Not covered" icon={Minus} items={[newest, ...NOT_COVERED]} />
      </div>
    </Section>
  );
}
