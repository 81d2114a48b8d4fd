'use client';

import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { useApi } from '@/components/api/use-api.ts';
import { Notice } from '@/components/ui/notice.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import type { Integrity } from '@/lib/protocol/integrity.ts';
import { Coverage } from './coverage.tsx';
import { ExportForm } from './export-form.tsx';
import { FullCheck } from './full-check.tsx';
import { LatestCheckpoint } from './latest-checkpoint.tsx';

const POLL_MS = 3000;
const POLL_WHILE_CHECKING_MS = 500;

const pollInterval = (latest?: Integrity): number => (latest?.running ? POLL_WHILE_CHECKING_MS : POLL_MS);

export function IntegrityScreen({ first }: { first: Integrity }): ReactNode {
  const {
    data = first,
    error,
    mutate,
  } = useApi<Integrity>(apiPath(['integrity']), { fallbackData: first, refreshInterval: pollInterval });
  return (
    <>
      <PageBar title="Integrity" />
      <div className="mx-auto w-full max-w-5xl space-y-4 p-4">
        {error && <Notice tone="warn">This may be out of date. {error.message}</Notice>}
        {data.refusal && (
          <Notice tone="bad">
            <strong className="font-semibold">The server has stopped signing this log.</strong> {data.refusal} Keep the
            database and the data folder as they are, and compare them with a checkpoint that you hold elsewhere.
          </Notice>
        )}
        <FullCheck integrity={data} onStart={mutate} />
        <div className="grid gap-4 xl:grid-cols-2 [&>*]:min-w-0">
          <LatestCheckpoint integrity={data} />
          <ExportForm publicKey={data.key} />
        </div>
        <Coverage uncovered={data.uncovered} />
      </div>
    </>
  );
}
