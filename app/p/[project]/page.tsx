import { redirect } from 'next/navigation';
import { firstPageOf } from './first-page.ts';
import type { ProjectPageProps } from './page-props.ts';

export default async function ProjectPage({ params }: ProjectPageProps): Promise<never> {
  redirect(await firstPageOf((await params).project));
}
