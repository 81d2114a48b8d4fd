import { useHotkeys } from 'react-hotkeys-hook';

const TAKES_KEYS = 'input:not([type=checkbox], [type=radio]), textarea, select, [role=menu] *, [role=dialog] *';

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches(TAKES_KEYS);
}

/** A single-key shortcut. It works from a checkbox or a button, and never while the reviewer is typing. */
export function useKey(keys: string, act: (event: KeyboardEvent) => void, enabled = true): void {
  useHotkeys(keys, act, { enabled, enableOnFormTags: true, preventDefault: true, ignoreEventWhen: isTyping });
}
