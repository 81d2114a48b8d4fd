import type { ReactNode } from 'react';
import { SetUpBanner } from '@/components/account/set-up-banner.tsx';
import { ProjectProvider } from '@/components/api/project-context.tsx';
import { readProject, readSession } from '@/components/api/server-api.ts';
import type { ProjectPageProps } from './page-props.ts';
import { Sidebar } from './shell/sidebar.tsx';

type Props = Pick<ProjectPageProps, 'params'> & { children: ReactNode };

export default async function ProjectLayout({ params, children }: Props): Promise<ReactNode> {
  const [project, session] = await Promise.all([readProject((await params).project), readSession()]);
  return (
    <ProjectProvider project={project}>
      <a href="#content" className="card fixed top-2 left-2 z-50 px-3 py-1 not-focus:sr-only">
        Skip to content
      </a>
      <div className="flex min-h-0 flex-1 max-lg:flex-col print:block">
        <Sidebar {...session} />
        <div className="flex min-h-0 min-w-0 flex-1 flex-col print:block">
          <SetUpBanner user={session.user} />
          <main
            id="content"
            className="relative flex min-h-0 flex-1 flex-col overflow-y-auto print:block print:overflow-visible"
          >
            {children}
          </main>
        </div>
      </div>
    </ProjectProvider>
  );
}
