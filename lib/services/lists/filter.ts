import { filtersOf, isFacet, type ListName, RANGES } from '../../protocol/lists/columns.ts';
import type { ListFilter, TimeRange } from '../../protocol/lists/schemas.ts';
import type { RowFilter } from '../../store/index/classes.ts';
import type { Kind } from '../../store/index/classify.ts';
import { GRAINS } from '../../store/index/write-rows.ts';

export const KINDS = { messages: 'message', 'plan-changes': 'plan', closures: 'closure' } satisfies Record<
  ListName,
  Kind
>;

/** A relative range starts with a bucket, so that the roll-ups alone can count it. */
export function startOf({ range, from }: TimeRange): number | undefined {
  const grain = Math.min(...GRAINS);
  return from ?? (range && Math.floor((Date.now() - RANGES[range]) / grain) * grain);
}

export function rowFilterOf(list: ListName, filter: ListFilter): RowFilter {
  const { agent, counterpart, task, to } = filter;
  const facets = Object.fromEntries(filtersOf(list).flatMap(({ id }) => (isFacet(id) ? [[id, filter[id]]] : [])));
  return { kind: KINDS[list], agent, counterpart, task, facets, from: startOf(filter), to };
}
