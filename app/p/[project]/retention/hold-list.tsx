'use client';

import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { apiPath } from '@/components/api/api-path.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useApi } from '@/components/api/use-api.ts';
import { ByWhom } from '@/components/erasure/by-whom.tsx';
import { HoldDialog } from '@/components/erasure/hold-dialog.tsx';
import { Button } from '@/components/ui/button.tsx';
import { Row, Rows } from '@/components/ui/rows.tsx';
import type { Hold } from '@/lib/protocol/erasure.ts';
import type { Page } from '@/lib/protocol/views.ts';
import { TaskLink } from './task-link.tsx';

function HoldRows({ page }: { page: Page<Hold> }): ReactNode {
  const { role } = useProject();
  const [wantsMore, setWantsMore] = useState(false);
  const more = useApi<Page<Hold>>(wantsMore && page.next ? apiPath(['holds'], { cursor: page.next }) : null);
  return (
    <>
      {page.items.map((hold) => (
        <Row
          key={hold.task ?? ''}
          name={hold.task === undefined ? 'The whole project' : <TaskLink task={hold.task} />}
          detail={
            <>
              <AgentText text={hold.reason} className="text-soft" /> · Placed <ByWhom {...hold} />
            </>
          }
        >
          {role === 'admin' && (
            <HoldDialog action="lift" task={hold.task} trigger={<Button look="quiet">Lift</Button>} />
          )}
        </Row>
      ))}
      {more.data && <HoldRows page={more.data} />}
      {page.next && !more.data && (
        <li className="p-2">
          <Button look="quiet" busy={more.isLoading} onClick={() => (wantsMore ? more.mutate() : setWantsMore(true))}>
            {more.error ? 'More holds could not be read. Try again' : 'Show more holds'}
          </Button>
        </li>
      )}
    </>
  );
}

export function HoldList({ first }: { first: Page<Hold> }): ReactNode {
  const mayHoldAll = useProject().role === 'admin' && first.items.every(({ task }) => task !== undefined);
  const trigger = (
    <Button>
      <Lock /> Hold the whole project
    </Button>
  );
  return (
    <Rows title="Legal holds" action={mayHoldAll && <HoldDialog action="place" trigger={trigger} />}>
      <HoldRows page={first} />
      {first.items.length === 0 && (
        <li className="px-3 py-4 text-soft">
          Nothing is on hold. A hold stops retention and erasure alike. An admin holds one task from its page.
        </li>
      )}
    </Rows>
  );
}
