'use client';

import { LoaderCircle } from 'lucide-react';
import { useOffline } from 'next/offline';
import type { ReactNode } from 'react';

export function OfflineNotice(): ReactNode {
  if (!useOffline()) return null;
  return (
    <p
      role="alert"
      className="card fixed inset-x-4 bottom-12 z-50 mx-auto flex max-w-fit items-center gap-2 border-warn/40 px-3 py-2 shadow-lg"
    >
      <LoaderCircle className="text-warn motion-safe:animate-spin" />
      The server cannot be reached. The page will go on when it is back.
    </p>
  );
}
