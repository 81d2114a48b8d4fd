import { useHotkeys } from 'react-hotkeys-hook';
import { isSubstantial } from '@/components/timeline/history.ts';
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

// A menu, a dialog or a field takes these keys for itself. The other roles that the library skips, such as a filter's radio, do not.
const OPTIONS = {
  enableOnFormTags: true,
  preventDefault: true,
  ignoreEventWhen: ({ target }: KeyboardEvent) =>
    target instanceof Element && !!target.closest('[role=menu], [role=dialog], input, textarea'),
};

export function useTimelineKeys(
  { history, select }: TaskContextValue,
  rows: Entry[],
  selected: Entry | undefined,
  enabled: boolean,
): void {
  const options = { ...OPTIONS, enabled };
  function move(among: Entry[], forwards: boolean): void {
    const here = selected && history.positionOf(selected.event.id);
    const target = forwards
      ? among.find(({ event }) => history.positionOf(event.id) > (here ?? -1))
      : among.findLast(({ event }) => history.positionOf(event.id) < (here ?? Number.POSITIVE_INFINITY));
    if (target) select(target.event.id);
  }

  useHotkeys('j,k', ({ code }) => move(rows, code === 'KeyJ'), options);
  useHotkeys('n,p', ({ code }) => move(history.changes.filter(isSubstantial), code === 'KeyN'), options);
  useHotkeys('escape', () => select(null), options);
  useHotkeys('down,up', ({ key }) => move(rows, key === 'ArrowDown'), {
    ...options,
    ignoreEventWhen: ({ target }) => !(target instanceof Element && target.matches('[role=listbox]')),
  });
}
