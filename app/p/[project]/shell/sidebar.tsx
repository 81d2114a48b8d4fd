'use client';

import { clsx } from 'clsx';
import { Menu, Search, X } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useState } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { IconButton } from '@/components/ui/button.tsx';
import { Logo } from '@/components/ui/logo.tsx';
import type { Session } from '@/lib/protocol/access.ts';
import { ProjectMenu, ThemeMenu, UserMenu } from './menus.tsx';
import { Navigation } from './navigation.tsx';

const CommandPalette = dynamic(() => import('./command-palette.tsx').then((module) => module.CommandPalette));

/** A column beside the page or, on a narrow screen, a bar above it that unfolds. */
export function Sidebar({ user, projects }: Session): ReactNode {
  const [isUnfolded, setUnfolded] = useState(false);
  const [isSearching, setSearching] = useState(false);
  useHotkeys('mod+k', () => setSearching((open) => !open), { enableOnFormTags: true, preventDefault: true });

  return (
    <header
      className={clsx(
        'flex shrink-0 flex-col bg-canvas max-lg:border-b lg:w-52 lg:border-r print:hidden',
        isUnfolded && 'max-lg:h-dvh',
      )}
    >
      <div className="flex h-12 shrink-0 items-center gap-0.5 pr-2 pl-3.5">
        <Logo size={20} />
        <ProjectMenu projects={projects} />
        <IconButton
          label="Search and go (Ctrl K)"
          aria-keyshortcuts="Control+K Meta+K"
          className="ml-auto"
          onClick={() => setSearching(true)}
        >
          <Search />
        </IconButton>
        <IconButton
          label="Menu"
          aria-expanded={isUnfolded}
          className="lg:hidden"
          onClick={() => setUnfolded(!isUnfolded)}
        >
          {isUnfolded ? <X /> : <Menu />}
        </IconButton>
      </div>
      <div className={clsx('flex min-h-0 grow flex-col', !isUnfolded && 'max-lg:hidden')}>
        <Navigation onFollow={() => setUnfolded(false)} />
        <div className="flex items-center justify-between p-2 *:first:min-w-0 *:first:shrink!">
          <UserMenu user={user} />
          <ThemeMenu />
        </div>
      </div>
      {isSearching && (
        <CommandPalette
          projects={projects}
          onClose={() => {
            setSearching(false);
            setUnfolded(false);
          }}
        />
      )}
    </header>
  );
}
