import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { SetUpBanner } from '@/components/account/set-up-banner.tsx';
import { ProjectProvider } from '@/components/api/project-context.tsx';
import { readSession } from '@/components/api/server-api.ts';
import { Logo } from '@/components/ui/logo.tsx';
import { ProjectMenu, ThemeMenu, UserMenu } from './menus.tsx';
import { Navigation } from './navigation.tsx';
import type { ProjectPageProps } from './page-props.ts';

type Props = Pick<ProjectPageProps, 'params'> & { children: ReactNode };

export default async function ProjectLayout({ params, children }: Props): Promise<ReactNode> {
  const [{ project: slug }, { user, projects }] = await Promise.all([params, readSession()]);
  const project = projects.find((candidate) => candidate.slug === slug);
  if (!project) notFound();
  return (
    <ProjectProvider project={project}>
      <a href="#content" className="card fixed top-2 left-2 z-50 px-3 py-1 not-focus:sr-only">
        Skip to content
      </a>
      <header className="flex h-11 shrink-0 items-center gap-1 border-b bg-canvas pr-2 pl-4">
        <Logo />
        <ProjectMenu projects={projects} />
        <Navigation />
        <ThemeMenu />
        <UserMenu user={user} />
      </header>
      <SetUpBanner user={user} />
      <main id="content" className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
        {children}
      </main>
    </ProjectProvider>
  );
}
