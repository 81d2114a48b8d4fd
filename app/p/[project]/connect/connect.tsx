'use client';

import { FileUp, type LucideIcon, Play, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { FileDrop } from './file-drop.tsx';
import { FirstEvents } from './first-events.tsx';
import { LoadDemo } from './load-demo.tsx';

type WayProps = { icon: LucideIcon; title: string; about: ReactNode; children: ReactNode };

function Way({ icon: Icon, title, about, children }: WayProps): ReactNode {
  return (
    <section aria-label={title} className="grid gap-x-8 gap-y-3 p-5 md:grid-cols-[15rem_minmax(0,1fr)]">
      <div>
        <h2 className="flex items-center gap-2 font-semibold">
          <Icon className="text-accent" /> {title}
        </h2>
        <p className="mt-1 text-soft">{about}</p>
      </div>
      <div className="space-y-2.5">{children}</div>
    </section>
  );
}

export function Connect({ title }: { title: string }): ReactNode {
  const { role } = useProject();
  return (
    <div className="mx-auto w-full max-w-4xl px-4 py-6 sm:py-12">
      <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
      <p className="mt-1 mb-6 text-base text-soft">
        Give Hearsay your agents' messages, and it shows which one moved each plan, and on whose word.
      </p>
      {role === 'admin' ? (
        <div className="card divide-y shadow-xs">
          <Way
            icon={Play}
            title="Try the demo"
            about="A few incidents, sent through the real API to a project of their own."
          >
            <LoadDemo />
          </Way>
          <Way
            icon={FileUp}
            title="Import logs"
            about="Magentic-One logs, or protocol events as JSON Lines. Importing a file twice adds nothing."
          >
            <FileDrop />
          </Way>
          <Way
            icon={Terminal}
            title="Send events"
            about={
              <>
                Create a key, then paste the line into a shell. The{' '}
                <a href="/api/openapi.json" className="link underline">
                  OpenAPI document
                </a>{' '}
                has every route.
              </>
            }
          >
            <FirstEvents />
          </Way>
        </div>
      ) : (
        <Notice tone="neutral">
          Only an admin can create keys and import logs. Your role in this project is {role}.
        </Notice>
      )}
    </div>
  );
}
