'use client';

import { Command } from 'cmdk';
import { CornerDownLeft, Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import type { Project } from '@/components/api/project-context.tsx';
import { useHighlight } from '@/components/ui/use-highlight.ts';
import { useCommands } from './use-commands.ts';

export function CommandPalette({ projects, onClose }: { projects: Project[]; onClose: () => void }): ReactNode {
  const [text, setText] = useState('');
  const groups = useCommands(text.trim(), projects);
  const keys = groups.flatMap(({ commands }) => commands.map(({ key }) => key));
  const highlight = useHighlight(text, keys);

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-canvas/60" />
        <Dialog.Content
          aria-describedby={undefined}
          className="card fixed inset-x-3 top-[12dvh] z-50 mx-auto max-w-xl overflow-hidden border-line-strong shadow-2xl outline-none"
        >
          <Dialog.Title className="sr-only">Search and go</Dialog.Title>
          <Command label="Search and go" shouldFilter={false} loop vimBindings={false} {...highlight}>
            <div className="flex items-center gap-2.5 border-b px-4">
              <Search className="text-faint" />
              <Command.Input
                value={text}
                onValueChange={setText}
                maxLength={200}
                placeholder="Go to a page, view, task or agent, or search messages…"
                className="h-12 grow bg-transparent text-base outline-none! placeholder:text-faint"
              />
            </div>
            <Command.List className="max-h-[min(26rem,60dvh)] scroll-py-2 overflow-y-auto p-1.5">
              {groups.map(({ heading, commands }) => (
                <Command.Group
                  key={heading}
                  heading={<span className="caption block px-2.5 pt-2 pb-1">{heading}</span>}
                >
                  {commands.map(({ key, icon: Icon, name, detail, run }) => (
                    <Command.Item
                      key={key}
                      value={key}
                      onSelect={() => {
                        onClose();
                        run();
                      }}
                      className="group flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-selected"
                    >
                      <Icon className="text-faint" />
                      <bdi className="max-w-[70%] shrink-0 truncate">{revealAsString(name)}</bdi>
                      <bdi className="grow truncate text-faint">{detail && revealAsString(detail)}</bdi>
                      <CornerDownLeft className="invisible text-faint group-data-[selected=true]:visible" />
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
