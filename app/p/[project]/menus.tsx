'use client';

import { ChevronsUpDown, CircleUser, LogOut, Moon, Sun } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useTheme } from 'next-themes';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { type Project, useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { Button, IconButton } from '@/components/ui/button.tsx';
import { Menu, MenuChoices, MenuItem } from '@/components/ui/menu.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import type { Session } from '@/lib/protocol/access.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

export function ProjectMenu({ projects }: { projects: Project[] }): ReactNode {
  const { slug, name } = useProject();
  const router = useRouter();
  const trigger = (
    <Button look="quiet" aria-label={`Project: ${name}`} className="min-w-0 shrink!">
      <span className="truncate text-ink">{name}</span>
      <ChevronsUpDown className="size-3 text-faint" />
    </Button>
  );
  return (
    <Menu trigger={trigger} heading="Projects">
      <MenuChoices
        value={slug}
        choices={projects.map((project) => ({ value: project.slug, label: project.name }))}
        onChange={(next) => router.push(pagePaths.tasks(next))}
      />
    </Menu>
  );
}

const THEMES = ['system', 'light', 'dark'].map((value) => ({ value, label: capitalised(value) }));

export function ThemeMenu(): ReactNode {
  const { theme, setTheme } = useTheme();
  const trigger = (
    <IconButton label="Theme">
      <Sun className="in-[.dark]:hidden" />
      <Moon className="hidden in-[.dark]:block" />
    </IconButton>
  );
  return (
    <Menu trigger={trigger} heading="Theme" align="end">
      <MenuChoices value={theme} choices={THEMES} onChange={setTheme} />
    </Menu>
  );
}

export function UserMenu({ user }: { user: Session['user'] }): ReactNode {
  const { slug, role } = useProject();
  const signOut = useAction(async () => {
    await callApi(slug, apiPath(['session']), { method: 'DELETE' });
    // A full load, so that nothing of the session stays in the page's caches.
    location.assign(pagePaths.signIn);
  });
  const trigger = (
    <Button look="quiet" aria-label={`Account: ${user.name}`}>
      <CircleUser />
      <span className="max-w-40 truncate max-sm:hidden">{user.name}</span>
    </Button>
  );
  return (
    <Menu trigger={trigger} heading={`${user.name} · ${role}`} align="end">
      <MenuItem
        onSelect={(event) => {
          event.preventDefault();
          signOut.run();
        }}
      >
        <LogOut /> Sign out
      </MenuItem>
      {signOut.error && <Notice tone="bad">{signOut.error.message}</Notice>}
    </Menu>
  );
}
