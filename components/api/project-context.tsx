'use client';

import { createContext, type ReactNode, use } from 'react';
import type { Session } from '@/lib/protocol/access.ts';

export type Project = Session['projects'][number];

const ProjectContext = createContext<Project | null>(null);

export function ProjectProvider({ project, children }: { project: Project; children: ReactNode }): ReactNode {
  return <ProjectContext value={project}>{children}</ProjectContext>;
}

/** The project in the URL, with the viewer's role in it. */
export function useProject(): Project {
  const project = use(ProjectContext);
  if (!project) throw new Error('useProject needs a ProjectProvider above it.');
  return project;
}
