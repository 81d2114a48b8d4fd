import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { revealAsString } from '@/components/agent-text/reveal.ts';
import type { ProjectPageProps } from '../../../page-props.ts';
import { readTaskStart } from '../read-task-start.ts';
import { ReportScreen } from './report-screen.tsx';

export async function generateMetadata({ params }: ProjectPageProps<'task'>): Promise<Metadata> {
  return { title: `Incident report: ${revealAsString((await params).task)}` };
}

export default async function ReportPage({ params }: ProjectPageProps<'task'>): Promise<ReactNode> {
  return <ReportScreen {...(await readTaskStart(params))} madeAt={new Date().toISOString()} />;
}
