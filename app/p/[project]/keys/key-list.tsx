'use client';

import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentCode } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { useChange } from '@/components/api/use-change.ts';
import { PagedColumn } from '@/components/table/paged-column.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { EmptyState } from '@/components/ui/empty-state.tsx';
import { FormDialog } from '@/components/ui/form-dialog.tsx';
import { PageBar } from '@/components/ui/page-bar.tsx';
import { Row, Rows } from '@/components/ui/rows.tsx';
import { Time } from '@/components/ui/time.tsx';
import { capitalised, plural } from '@/components/ui/wording.ts';
import type { KeySummary } from '@/lib/protocol/access.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { NewKeyDialog } from './new-key.tsx';

function KeyRow({
  id,
  name,
  role,
  agent,
  createdBy,
  orphaned,
  createdAt,
  lastUsedAt,
  revokedAt,
}: KeySummary): ReactNode {
  const change = useChange(useProject().slug);
  const badges = (
    <>
      <Badge tone={role === 'admin' && !revokedAt ? 'warn' : 'neutral'}>{capitalised(role)}</Badge>
      {orphaned && <Badge tone="warn">Its maker is no longer an admin</Badge>}
      {agent && <AgentCode text={agent} className="text-soft" />}
    </>
  );
  const detail = (
    <>
      Created <Time at={createdAt} format="ago" /> by <bdi>{createdBy}</bdi> ·{' '}
      {lastUsedAt ? 'last used ' : 'never used'}
      {lastUsedAt && <Time at={lastUsedAt} format="ago" />}
      {revokedAt && ' · revoked '}
      {revokedAt && <Time at={revokedAt} format="ago" />}
    </>
  );
  const trigger = (
    <Button look="quiet" aria-label={`Revoke ${name}`}>
      Revoke
    </Button>
  );
  return (
    <Row name={name} badges={badges} detail={detail}>
      {!revokedAt && (
        <FormDialog
          trigger={trigger}
          title={`Revoke ${name}?`}
          description="Whatever uses it is refused within 3 seconds. This cannot be undone."
          submit="Revoke key"
          onSubmit={() => change('DELETE', ['keys', id]).then(() => undefined)}
        />
      )}
    </Row>
  );
}

export function KeyList({ keys: { items, next } }: { keys: Page<KeySummary> }): ReactNode {
  const groups = { Active: items.filter((key) => !key.revokedAt), Revoked: items.filter((key) => key.revokedAt) };
  return (
    <>
      <PageBar title="Keys">
        <NewKeyDialog />
      </PageBar>
      {items.length === 0 ? (
        <EmptyState icon={KeyRound} title="No keys yet">
          The SDK, OpenTelemetry exporters and the command line each need one. Start with a runtime key.
        </EmptyState>
      ) : (
        <PagedColumn summary={plural(items.length, 'key')} next={next}>
          {Object.entries(groups).map(
            ([title, keys]) =>
              keys.length > 0 && (
                <Rows key={title} title={title}>
                  {keys.map((key) => (
                    <KeyRow key={key.id} {...key} />
                  ))}
                </Rows>
              ),
          )}
        </PagedColumn>
      )}
    </>
  );
}
