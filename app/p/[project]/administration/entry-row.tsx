'use client';

import {
  Archive,
  BellRing,
  Bot,
  ChevronRight,
  Download,
  Eraser,
  FolderPen,
  KeyRound,
  Lock,
  LogIn,
  type LucideIcon,
  Mail,
  Scale,
  Settings2,
  ShieldBan,
  ShieldCheck,
  User,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { compareFields, describeChange } from '@/components/account/describe-change.ts';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Time } from '@/components/ui/time.tsx';
import type { AdministrationEntry } from '@/lib/protocol/people.ts';

const ICONS: Record<string, LucideIcon> = {
  agent: Bot,
  alert_endpoint: BellRing,
  erasure: Eraser,
  export: Download,
  hold: Lock,
  invitation: Mail,
  key: KeyRound,
  member: User,
  policy: Scale,
  project: FolderPen,
  quarantine: ShieldBan,
  retention: Archive,
  sign_in_link: LogIn,
  signing_key: ShieldCheck,
};

function Value({ text }: { text?: string }): ReactNode {
  return (
    <td className="py-1 pr-2 align-top font-mono">
      {text === undefined ? <span className="text-faint">none</span> : <AgentText text={text} />}
    </td>
  );
}

function Details({ entry }: { entry: AdministrationEntry }): ReactNode {
  const { hasBefore, fields } = compareFields(entry);
  return (
    <div className="wrap-anywhere space-y-2 border-t bg-canvas px-3 py-2.5 text-xs sm:pl-9">
      {fields.length > 0 && (
        <table className="w-full table-fixed">
          <thead>
            <tr>
              {(hasBefore ? ['Field', 'Before', 'After'] : ['Field', 'Value']).map((heading) => (
                <th key={heading} className="caption text-start first:w-1/3">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {fields.map(({ path, before, after }) => (
              <tr key={path}>
                <th scope="row" className="py-1 pr-2 text-start align-top font-normal text-soft">
                  {path}
                </th>
                {hasBefore && <Value text={before} />}
                <Value text={after} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p className="text-faint">
        Entry {entry.version} · <Time at={entry.at} /> · {entry.actor.kind}{' '}
        <span className="font-mono">{entry.actor.id}</span>
      </p>
    </div>
  );
}

export function EntryRow({ entry }: { entry: AdministrationEntry }): ReactNode {
  const [open, setOpen] = useState(false);
  const Icon = ICONS[entry.kind] ?? Settings2;
  const [verb, subject, rest] = describeChange(entry);
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="flex list-none items-start gap-2.5 px-3 py-2 -outline-offset-2 hover:bg-canvas">
          <Icon className="mt-[3px] text-faint" />
          <span className="wrap-anywhere min-w-0 flex-1 text-soft">
            {entry.actor.kind === 'key' && 'The key '}
            <AgentText text={entry.actor.name} className="font-medium text-ink" /> {verb}{' '}
            {subject && <AgentText text={subject} className="font-medium text-ink" />}{' '}
            {rest && <AgentText text={rest} />}
          </span>
          <span className="text-faint text-xs leading-5">
            <Time at={entry.at} format="ago" />
          </span>
          <ChevronRight className={`mt-[3px] text-faint ${open ? 'rotate-90' : ''}`} />
        </summary>
        {open && <Details entry={entry} />}
      </details>
    </li>
  );
}
