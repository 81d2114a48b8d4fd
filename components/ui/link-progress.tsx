'use client';

import { useLinkStatus } from 'next/link';
import type { ReactNode } from 'react';

/**
 * Put inside a `Link`, it draws a line along the top of the window if the link's page is slow to come.
 * Pages have no `loading.tsx`: one would turn every 404 into a 200, and React keeps it on screen for 300 ms.
 */
export function LinkProgress(): ReactNode {
  if (!useLinkStatus().pending) return null;
  return (
    <span className="fixed top-0 left-0 z-50 h-0.5 starting:w-0 w-11/12 bg-accent-solid delay-200 duration-3000 ease-out motion-safe:transition-[width]" />
  );
}
