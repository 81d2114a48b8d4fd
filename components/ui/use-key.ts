import { useHotkeys } from 'react-hotkeys-hook';

const TAKES_KEYS = 'input:not([type=checkbox], [type=radio]), textarea, select, [role=menu], [role=dialog]';

/** Whether the key was pressed in a field, a menu or a dialog, which has its own use for it. */
export function isTaken({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest(TAKES_KEYS) !== null;
}

/** A single-key shortcut. Unlike the library's default, it also works from a checkbox or a filter's radio button. */
export function useKey(keys: string, act: (event: KeyboardEvent) => void, enabled = true): void {
  useHotkeys(keys, act, { enabled, enableOnFormTags: true, preventDefault: true, ignoreEventWhen: isTaken });
}
