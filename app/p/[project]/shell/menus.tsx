'use client';

import { ChevronsUpDown, CircleUser, LogOut, Moon, Plus, Sun, UserCog } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useTheme } from 'next-themes';
import type { ReactNode } from 'react';
import { signOut } from '@/components/account/navigate.ts';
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
        choices={projects.map((project) => ({
          value: project.slug,
          label: <span className={project.parent ? 'truncate pl-3 text-soft' : 'truncate'}>{project.name}</span>,
        }))}
        onChange={(next) => router.push(pagePaths.home(next))}
      />
      {projects.some(({ role, parent }) => role === 'admin' && !parent) && (
        <MenuItem onSelect={() => router.push(pagePaths.newProject)}>
          <Plus /> New project
        </MenuItem>
      )}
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
  const { role } = useProject();
  const router = useRouter();
  const leave = useAction(() => signOut());
  const trigger = (
    <Button look="quiet" aria-label={`Account: ${user.name}`}>
      <CircleUser />
      <span className="max-w-40 truncate max-sm:hidden">{user.name}</span>
    </Button>
  );
  return (
    <Menu trigger={trigger} heading={`${user.name} · ${role}`} align="end">
      <MenuItem onSelect={() => router.push(pagePaths.account)}>
        <UserCog /> {user.email === null ? 'Set up your account' : 'Account'}
      </MenuItem>
      <MenuItem
        onSelect={(event) => {
          event.preventDefault();
          leave.run();
        }}
      >
        <LogOut /> Sign out
      </MenuItem>
      {leave.error && <Notice tone="bad">{leave.error.message}</Notice>}
    </Menu>
  );
}
