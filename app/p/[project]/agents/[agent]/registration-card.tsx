import { type ReactNode, useState } from 'react';
import { AgentCode } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { Fact, Facts } from '@/components/ui/facts.tsx';
import { Section } from '@/components/ui/section.tsx';
import { ShowMore } from '@/components/ui/show-more.tsx';
import type { AgentSummary } from '@/lib/protocol/agent-views.ts';
import { RegistrationForm } from '../registration-form.tsx';

function Values({ values = [], otherwise }: { values?: string[]; otherwise: string }): ReactNode {
  if (values.length === 0) return <span className="text-faint">{otherwise}</span>;
  return (
    <ShowMore items={[...new Set(values)]} first={8}>
      {(shown) => shown.map((value) => <AgentCode key={value} text={value} layout="passage" />)}
    </ShowMore>
  );
}

export function RegistrationCard({ agent, onChange }: { agent: AgentSummary; onChange: () => void }): ReactNode {
  const { role } = useProject();
  const [editing, setEditing] = useState(false);
  const { registered, trust, tools, controls, publicKey } = agent;
  return (
    <Section
      title="Registration"
      aside={
        role === 'admin' &&
        !editing && <Button onClick={() => setEditing(true)}>{registered ? 'Edit' : 'Register'}</Button>
      }
    >
      {editing ? (
        <RegistrationForm
          agent={agent}
          onCancel={() => setEditing(false)}
          onSaved={() => {
            setEditing(false);
            onChange();
          }}
        />
      ) : (
        <Facts>
          <Fact name="Trust">
            <TrustBadge trust={trust} />{' '}
            {!registered && <span className="text-faint">by the policy, unless a task names it as principal</span>}
          </Fact>
          <Fact name="Tools">
            <Values values={tools} otherwise={tools ? 'None' : 'None; unknown if observed'} />
          </Fact>
          <Fact name="Controls">
            <Values values={controls} otherwise="No source" />
          </Fact>
          <Fact name="Public key">
            <Values values={publicKey && [publicKey.x]} otherwise="None: it need not sign" />
          </Fact>
        </Facts>
      )}
    </Section>
  );
}
