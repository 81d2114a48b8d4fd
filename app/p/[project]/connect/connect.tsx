'use client';

import { FileUp, type LucideIcon, Play, Radio, ShieldCheck, Terminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { useHydrated } from '@/components/ui/use-hydrated.ts';
import { type CreatedKey, CreateKey } from './create-key.tsx';
import { Exporter } from './exporter.tsx';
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

export function Connect({ title, serverOrigin }: { title: string; serverOrigin: string }): ReactNode {
  const { role } = useProject();
  const origin = useHydrated() ? location.origin : serverOrigin;
  const [created, setCreated] = useState<CreatedKey>();
  return (
    <div className="mx-auto w-full max-w-5xl px-4 py-6 sm:py-12">
      <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
      <p className="mt-1 mb-6 text-base text-soft">
        Give Hearsay your agents' messages, and it shows which one moved each plan, and on whose word.
      </p>
      {role === 'admin' ? (
        <div className="card divide-y shadow-xs">
          <Way
            icon={Radio}
            title="Change one exporter URL"
            about="If your agents send OpenTelemetry traces (GenAI, OpenInference or Monocle), point them here. No code changes."
          >
            <CreateKey onCreate={setCreated} />
            <Exporter origin={origin} created={created} />
          </Way>
          <Way
            icon={FileUp}
            title="Or drop in a file"
            about="Saved traces (OTLP, Jaeger, Tempo, Langfuse), transcripts (AutoGen, AG2, LangChain, OpenAI, A2A) or a CSV of messages."
          >
            <FileDrop />
          </Way>
          <Way
            icon={Play}
            title="Try the demo"
            about="A few incidents, sent through the real API to a project of their own."
          >
            <LoadDemo />
          </Way>
          <Way
            icon={ShieldCheck}
            title="Guard your agents"
            about="To stop a change before it happens, put the SDK or the A2A proxy between your agents."
          >
            <p className="text-soft">
              Both find this server by these settings. The manual goes on in{' '}
              <code className="text-xs">docs/guarding.md</code>.
            </p>
            <CodeBlock
              name="guard settings"
              code={`export HEARSAY_URL="${origin}"\nexport HEARSAY_KEY="${created?.key ?? '<a runtime key>'}"`}
            />
          </Way>
          <Way
            icon={Terminal}
            title="Send events"
            about={
              <>
                With a key, paste the command into a shell. The{' '}
                <a href="/api/openapi.json" className="link underline">
                  OpenAPI document
                </a>{' '}
                has every route.
              </>
            }
          >
            <FirstEvents origin={origin} apiKey={created?.key} />
          </Way>
        </div>
      ) : (
        <Notice tone="neutral">
          Only an admin can create keys and import files. Your role in this project is {role}.
        </Notice>
      )}
    </div>
  );
}
