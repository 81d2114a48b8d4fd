import { redirect } from 'next/navigation';
import { pagePaths } from '@/lib/protocol/paths.ts';
import type { ProjectPageProps } from './page-props.ts';

export default async function ProjectPage({ params }: ProjectPageProps): Promise<never> {
  redirect(pagePaths.tasks((await params).project));
}
