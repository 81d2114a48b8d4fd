import {
  Bookmark,
  Bot,
  FolderOpen,
  GitCompareArrows,
  type LucideIcon,
  MessagesSquare,
  Monitor,
  Moon,
  Sun,
  Waypoints,
} from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useTheme } from 'next-themes';
import { useDeferredValue } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { type Project, useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { listPath } from '@/lib/protocol/lists/columns.ts';
import type { SavedView } from '@/lib/protocol/lists/schemas.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { Page, TaskSummary } from '@/lib/protocol/views.ts';
import { sectionGroupsFor } from './sections.ts';

type PaletteCommand = { key: string; icon: LucideIcon; name: string; detail?: string; run: () => void };
type CommandGroup = { heading: string; commands: PaletteCommand[] };

const MOST_FOUND = 5;
const THEMES = { light: Sun, dark: Moon, system: Monitor };

/** What the command palette offers for `text`, best first. */
export function useCommands(text: string, projects: Project[]): CommandGroup[] {
  const { slug, role } = useProject();
  const router = useRouter();
  const { setTheme } = useTheme();
  const search = useDeferredValue(text);
  const tasks = useApi<Page<TaskSummary>>(apiPath(['tasks'], { search, limit: MOST_FOUND })).data?.items ?? [];
  const agents =
    useApi<Page<{ id: string }>>(search ? apiPath(['agents'], { search, limit: MOST_FOUND }) : null).data?.items ?? [];
  const views = useApi<Page<SavedView>>(apiPath(['views'])).data?.items ?? [];

  const words = text.toLowerCase().split(/\s+/);
  const matches = (description: string): boolean => words.every((word) => description.toLowerCase().includes(word));
  const goTo = (href: string, icon: LucideIcon, name: string, detail?: string): PaletteCommand => ({
    key: href,
    icon,
    name,
    detail,
    run: () => router.push(href),
  });
  const sections = sectionGroupsFor(role).flatMap((group) => group.sections);
  const query = `?${new URLSearchParams({ search: text })}`;

  const groups: Record<string, PaletteCommand[]> = {
    'Go to': sections
      .filter(({ name, keywords }) => matches(`${name} ${keywords}`))
      .sort((one, other) => Number(matches(other.name)) - Number(matches(one.name)))
      .map(({ path, icon, name }) => goTo(path(slug), icon, name)),
    'Saved views': views
      .filter(({ name }) => matches(`${name} saved view`))
      .map(({ list, name, query }) => ({
        ...goTo(`${listPath(slug, list)}?${query}`, Bookmark, name, list.replace('-', ' ')),
        // Two views may have the same filters.
        key: JSON.stringify([list, name]),
      })),
    Agents: agents.filter(({ id }) => matches(id)).map(({ id }) => goTo(pagePaths.agent(slug, id), Bot, id)),
    Tasks: tasks.map(({ id, goal }) => goTo(pagePaths.task(slug, id), Waypoints, id, goal ?? undefined)),
    Projects: projects
      .filter((project) => project.slug !== slug && matches(`switch project ${project.name}`))
      .map((project) => goTo(pagePaths.overview(project.slug), FolderOpen, project.name)),
    Theme: Object.entries(THEMES)
      .filter(([theme]) => matches(`${theme} theme mode`))
      .map(([theme, icon]) => ({ key: theme, icon, name: `Use the ${theme} theme`, run: () => setTheme(theme) })),
    Search: text
      ? [
          goTo(pagePaths.messages(slug) + query, MessagesSquare, 'Search messages', text),
          goTo(pagePaths.planChanges(slug) + query, GitCompareArrows, 'Search plan changes', text),
        ]
      : [],
  };
  return Object.entries(groups).flatMap(([heading, commands]) => (commands.length > 0 ? [{ heading, commands }] : []));
}
