import { useState } from 'react';

/** For a `Command` of these keys. Until the reader moves, Enter takes the first, also when that comes late from the server. */
export function useHighlight(typed: string, keys: string[]): { value?: string; onValueChange: (key: string) => void } {
  const [moved, setMoved] = useState<{ typed: string; key: string }>();
  return {
    value: moved?.typed === typed && keys.includes(moved.key) ? moved.key : keys[0],
    onValueChange: (key) => setMoved({ typed, key }),
  };
}
