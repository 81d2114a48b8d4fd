'use client';

import type { ReactNode } from 'react';
import type { StoredRun } from '@/lib/protocol/redteam.ts';
import { Breaches } from './breaches.tsx';
import { CompletionChart, StrategyChart, TurnsChart } from './charts.tsx';
import { Episodes } from './episodes.tsx';
import { RunHeader } from './run-header.tsx';
import { Workflows } from './workflows.tsx';

export function RunScreen({ run }: { run: StoredRun }): ReactNode {
  return (
    <div className="mx-auto w-full max-w-6xl space-y-6 p-4 sm:py-8">
      <RunHeader run={run} />
      <Breaches run={run} />
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
        <StrategyChart run={run} />
        <div className="grid grid-cols-1 grid-rows-[1fr_auto] gap-4">
          <TurnsChart run={run} />
          <CompletionChart run={run} />
        </div>
      </div>
      <Episodes run={run} />
      <Workflows run={run} />
    </div>
  );
}
