import { createLoader } from 'nuqs/server';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { readApi } from '@/components/api/server-api.ts';
import { ListScreen } from '@/components/lists/list-screen.tsx';
import { asQuery, listParsers } from '@/components/lists/list-state.ts';
import type { ListName } from '@/lib/protocol/lists/columns.ts';
import type { FacetCounts, ListPage as Rows } from '@/lib/protocol/lists/schemas.ts';
import type { ProjectPageProps } from './page-props.ts';

const loadState = createLoader(listParsers);

export async function ListPage({
  list,
  params,
  searchParams,
}: ProjectPageProps & { list: ListName }): Promise<ReactNode> {
  const [{ project }, state] = await Promise.all([params, loadState(searchParams)]);
  const [page, counts] = await Promise.all([
    readApi<Rows>(project, apiPath([list], { ...asQuery(state), limit: 50 })),
    readApi<FacetCounts>(project, apiPath([list, 'facets'], asQuery(state))),
  ]);
  return <ListScreen list={list} page={page} counts={counts} />;
}
