import { Pencil, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { Time } from '@/components/ui/time.tsx';
import { TrailStop } from '@/components/ui/trail.tsx';
import type { Policy, VersionedPolicy } from '@/lib/protocol/policy.ts';
import { policyChanges } from '@/lib/protocol/policy-changes.ts';
import type { PolicyVersion } from '@/lib/protocol/policy-views.ts';
import { ChangeList } from './change-list.tsx';

type Props = { inForce: VersionedPolicy; versions: PolicyVersion[]; onRollBack: (policy: Policy) => void };

export function History({ inForce, versions, onRollBack }: Props): ReactNode {
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <ol aria-label="Versions" className="mx-auto max-w-3xl p-4">
        {versions.map(({ version, at, actor, note, restores, changes, policy }) => (
          <TrailStop
            key={version}
            icon={restores ? Undo2 : Pencil}
            tone={version === inForce.version ? 'accent' : 'neutral'}
            heading={
              <>
                <h2 className="font-semibold">Version {version}</h2>
                {version === inForce.version && <Badge tone="accent">In force</Badge>}
                <span className="text-faint">
                  <AgentText text={actor.name} /> · <Time at={at} />
                </span>
                {policyChanges(inForce, policy).length > 0 && (
                  <Button
                    className="ml-auto"
                    aria-label={`Roll back to version ${version}`}
                    onClick={() => onRollBack(policy)}
                  >
                    <Undo2 /> Roll back…
                  </Button>
                )}
              </>
            }
          >
            {version === 1 && <p className="text-soft">The defaults.</p>}
            {restores && <p className="text-soft">Rolled back to version {restores}.</p>}
            {note && <AgentText text={note} layout="passage" className="border-l-2 pl-2 text-soft" />}
            <ChangeList changes={changes} />
          </TrailStop>
        ))}
      </ol>
    </div>
  );
}
