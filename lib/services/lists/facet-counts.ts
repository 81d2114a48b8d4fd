import { type Facet, filtersOf, isParty, type ListName, type Party } from '../../protocol/lists/columns.ts';
import type { FacetCounts, ListFilter } from '../../protocol/lists/schemas.ts';
import { valuesOf } from '../../store/index/classes.ts';
import type { RowClass } from '../../store/index/classify.ts';
import { countByClass } from '../../store/index/counts.ts';
import type { Sql } from '../../store/sql.ts';
import { rowFilterOf } from './filter.ts';

const MOST_VALUES = 200;

function valuesIn(rowClass: RowClass, id: Party | Facet): string[] {
  return isParty(id) ? [rowClass[id]].filter(Boolean) : valuesOf(rowClass.facets, id);
}

/** A column's own filter is left out of its counts, so that they say what choosing another value would give. */
export async function countFacets(
  sql: Sql,
  projectId: number,
  list: ListName,
  filter: ListFilter,
): Promise<Omit<FacetCounts, 'unindexed'>> {
  const { kind, task, from, to } = rowFilterOf(list, filter);
  const columns = filtersOf(list).map(({ id }) => ({
    id,
    wanted: [filter[id] ?? []].flat(),
    counts: new Map<string, number>(),
  }));
  let total = 0;
  for (const rowClass of await countByClass(sql, projectId, { kind, task, from, to })) {
    const failed = columns.filter(
      ({ id, wanted }) => wanted.length > 0 && !valuesIn(rowClass, id).some((value) => wanted.includes(value)),
    );
    if (failed.length > 1) continue;
    if (failed.length === 0) total += rowClass.count;
    for (const { id, counts } of failed.length === 1 ? failed : columns)
      for (const value of valuesIn(rowClass, id)) counts.set(value, (counts.get(value) ?? 0) + rowClass.count);
  }
  const facets = columns.map(({ id, counts }) => {
    const commonest = [...counts].sort((one, other) => other[1] - one[1] || (one[0] < other[0] ? -1 : 1));
    return [id, commonest.slice(0, MOST_VALUES).map(([value, count]) => ({ value, count }))];
  });
  return { total, facets: Object.fromEntries(facets) };
}
