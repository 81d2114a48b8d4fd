import type { KeyboardEvent } from 'react';

/** For a form's `onKeyDown`. */
export function submitOnControlEnter({ key, metaKey, ctrlKey, currentTarget }: KeyboardEvent<HTMLFormElement>): void {
  if (key === 'Enter' && (metaKey || ctrlKey)) currentTarget.requestSubmit();
}
