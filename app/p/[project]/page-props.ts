import type { SearchParams } from 'nuqs/server';

export type ProjectPageProps<Segment extends string = never> = {
  params: Promise<Record<'project' | Segment, string>>;
  searchParams: Promise<SearchParams>;
};
