import { useHotkeys } from 'react-hotkeys-hook';
import { isSubstantial } from '@/components/timeline/history.ts';
import { useKey } from '@/components/ui/use-key.ts';
import type { Entry } from '@/lib/protocol/views.ts';
import type { TaskContextValue } from './task-context.ts';

export const KEY_HINTS = [
  { keys: ['J', 'K'], does: 'event' },
  { keys: ['N', 'P'], does: 'plan change' },
  { keys: ['Esc'], does: 'clear' },
];

export const SPAN_KEY_HINTS = [
  { keys: ['J', 'K'], does: 'span' },
  { keys: ['←', '→'], does: 'fold' },
  { keys: ['Esc'], does: 'clear' },
];

export function useTimelineKeys(
  { history, select }: TaskContextValue,
  rows: Entry[],
  selected: Entry | undefined,
  enabled: boolean,
): void {
  function move(among: Entry[], forwards: boolean): void {
    const here = selected && history.positionOf(selected.event.id);
    const target = forwards
      ? among.find(({ event }) => history.positionOf(event.id) > (here ?? -1))
      : among.findLast(({ event }) => history.positionOf(event.id) < (here ?? Number.POSITIVE_INFINITY));
    if (target) select(target.event.id);
  }

  useKey('j,k', ({ code }) => move(rows, code === 'KeyJ'), enabled);
  useKey('n,p', ({ code }) => move(history.changes.filter(isSubstantial), code === 'KeyN'), enabled);
  useKey('escape', () => select(null), enabled);
  useHotkeys('down,up', ({ key }) => move(rows, key === 'ArrowDown'), {
    preventDefault: true,
    ignoreEventWhen: ({ target }) => !(target instanceof Element && target.matches('[role=listbox]')),
  });
}
