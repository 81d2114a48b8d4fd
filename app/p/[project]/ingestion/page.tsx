import type { Metadata } from 'next';
import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { readApi } from '@/components/api/server-api.ts';
import type { ProjectPageProps } from '../page-props.ts';
import { ingestionFilters, pathsOf } from './filters.ts';
import { type First, IngestionScreen } from './ingestion-screen.tsx';

export const metadata: Metadata = { title: 'Ingestion' };

const loadFilters = createLoader(ingestionFilters);

export default async function IngestionPage({ params, searchParams }: ProjectPageProps): Promise<ReactNode> {
  const [{ project }, paths] = await Promise.all([params, loadFilters(searchParams).then(pathsOf)]);
  const [ingestion, faults, imports] = await Promise.all([
    readApi<First['ingestion']>(project, paths.ingestion),
    readApi<First['faults']>(project, paths.faults),
    readApi<First['imports']>(project, paths.imports),
  ]);
  return <IngestionScreen first={{ ingestion, faults, imports }} />;
}
