import {
  Archive,
  BellRing,
  Bot,
  ChartColumn,
  Download,
  GitCompareArrows,
  History,
  Inbox,
  KeyRound,
  ListChecks,
  type LucideIcon,
  MessagesSquare,
  Plug,
  Scale,
  ShieldCheck,
  Swords,
  Users,
  Waypoints,
} from 'lucide-react';
import type { Role } from '@/lib/protocol/access.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

/** `keywords` are other words by which the command palette finds it. */
export type Section = {
  name: string;
  icon: LucideIcon;
  path: (project: string) => string;
  keywords: string;
  adminOnly?: true;
};
type SectionGroup = { heading?: string; sections: Section[] };

const GROUPS: SectionGroup[] = [
  {
    sections: [
      { name: 'Overview', icon: ChartColumn, path: pagePaths.overview, keywords: 'home charts' },
      { name: 'Queue', icon: Inbox, path: pagePaths.queue, keywords: 'review inbox closed escalated' },
    ],
  },
  {
    heading: 'Record',
    sections: [
      { name: 'Tasks', icon: Waypoints, path: pagePaths.tasks, keywords: 'timeline traces runs' },
      { name: 'Plan changes', icon: GitCompareArrows, path: pagePaths.planChanges, keywords: 'diff causes' },
      { name: 'Messages', icon: MessagesSquare, path: pagePaths.messages, keywords: 'search claims' },
      { name: 'Requests', icon: ListChecks, path: pagePaths.requests, keywords: 'attempts closed reopened' },
      {
        name: 'Integrity',
        icon: ShieldCheck,
        path: pagePaths.integrity,
        keywords: 'proofs checkpoints verify export audit',
      },
    ],
  },
  {
    heading: 'Guard',
    sections: [
      { name: 'Agents', icon: Bot, path: pagePaths.agents, keywords: 'trust quarantine reach graph' },
      { name: 'Policy', icon: Scale, path: pagePaths.policy, keywords: 'caps grounds replay' },
      { name: 'Alerts', icon: BellRing, path: pagePaths.alerts, keywords: 'webhooks slack', adminOnly: true },
      { name: 'Red team', icon: Swords, path: pagePaths.redteamRuns, keywords: 'adversarial attacks' },
    ],
  },
  {
    heading: 'Project',
    sections: [
      { name: 'Connect', icon: Plug, path: pagePaths.connect, keywords: 'import otlp opentelemetry demo set-up' },
      { name: 'Ingestion', icon: Download, path: pagePaths.ingestion, keywords: 'sources refused errors' },
      { name: 'Members', icon: Users, path: pagePaths.members, keywords: 'people invite roles' },
      { name: 'Keys', icon: KeyRound, path: pagePaths.keys, keywords: 'api tokens revoke', adminOnly: true },
      { name: 'Retention', icon: Archive, path: pagePaths.retention, keywords: 'erasure legal hold' },
      { name: 'Administration', icon: History, path: pagePaths.administration, keywords: 'audit log changes' },
    ],
  },
];

export function sectionGroupsFor(role: Role): SectionGroup[] {
  return GROUPS.map((group) => ({
    ...group,
    sections: group.sections.filter(({ adminOnly }) => !adminOnly || role === 'admin'),
  }));
}
