import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AgentText } from '@/components/agent-text/agent-text.tsx';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { Badge } from '@/components/ui/badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import type { Delivery, Endpoint, NewEndpoint } from '@/lib/protocol/alerts.ts';
import { attemptText } from './attempt-text.ts';
import { EndpointForm, FORMAT_NAMES } from './endpoint-form.tsx';
import { TOPIC_GROUPS, TOPIC_NAMES } from './topics.ts';
import { useAlertsCall } from './use-alerts-call.ts';

const WARNINGS = {
  remove: { text: 'Its delivery log goes with it, and what is unsent is dropped.', button: 'Remove it' },
  rekey: { text: 'The old secret stops working at once.', button: 'Replace the secret' },
};

function Topics({ endpoint }: { endpoint: Endpoint }): ReactNode {
  if (endpoint.topics.length === 0) return <p className="text-soft">Paused: it has no topics.</p>;
  return TOPIC_GROUPS.map(({ name, topics }) => {
    const chosen = topics.filter((topic) => endpoint.topics.includes(topic)).map((topic) => TOPIC_NAMES[topic]);
    return (
      chosen.length > 0 && (
        <p key={name} className="text-soft">
          <span className="text-faint">{name}:</span> {chosen.join(', ').toLowerCase()}
        </p>
      )
    );
  });
}

/** `secret` is given only just after it was made. */
type Props = { endpoint: Endpoint; secret?: string; onSecret: (endpoint: NewEndpoint) => void };

export function EndpointCard({ endpoint, secret, onSecret }: Props): ReactNode {
  const isAdmin = useProject().role === 'admin';
  const call = useAlertsCall();
  const [step, setStep] = useState<'change' | keyof typeof WARNINGS>();
  const [tested, setTested] = useState<Delivery>();
  const path = ['alert-endpoints', endpoint.id];
  const testing = useAction(async () => {
    setTested(undefined);
    setTested(await call<Delivery>([...path, 'test'], { method: 'POST' }));
  });
  const confirming = useAction(async () => {
    if (step === 'remove') await call(path, { method: 'DELETE' });
    else onSecret(await call<NewEndpoint>([...path, 'secret'], { method: 'POST' }));
    setStep(undefined);
  });

  if (step === 'change') return <EndpointForm endpoint={endpoint} onClose={() => setStep(undefined)} />;
  const error = testing.error ?? confirming.error;
  return (
    <article aria-label={endpoint.name} className="card space-y-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="min-w-0 font-medium">
          <AgentText text={endpoint.name} layout="line" />
        </h3>
        <Badge look="outlined">{FORMAT_NAMES[endpoint.format]}</Badge>
        <span className="mr-auto truncate font-mono text-faint text-xs">{endpoint.host}</span>
        {isAdmin && (
          <div className="-mr-2 flex flex-wrap sm:gap-1">
            <Button busy={testing.busy} onClick={() => testing.run()}>
              {!testing.busy && <Send className="max-sm:hidden" />} Send a test
            </Button>
            <Button look="quiet" onClick={() => setStep('change')}>
              Change
            </Button>
            {endpoint.format === 'webhook' && (
              <Button look="quiet" onClick={() => setStep('rekey')}>
                New secret
              </Button>
            )}
            <Button look="quiet" onClick={() => setStep('remove')}>
              Remove
            </Button>
          </div>
        )}
      </div>
      <div>
        <Topics endpoint={endpoint} />
      </div>
      {step && (
        <div className="flex flex-wrap items-center gap-2 border-t pt-2">
          <p className="mr-auto text-warn">{WARNINGS[step].text}</p>
          <Button busy={confirming.busy} onClick={() => confirming.run()}>
            {WARNINGS[step].button}
          </Button>
          <Button look="quiet" onClick={() => setStep(undefined)}>
            Cancel
          </Button>
        </div>
      )}
      {secret && (
        <div className="space-y-1">
          <p className="caption">The receiver verifies alerts with this secret. It is shown only this once.</p>
          <CodeBlock name="signing secret" code={secret} />
        </div>
      )}
      {tested && (
        <Notice tone={tested.state === 'delivered' ? 'good' : 'bad'}>
          The test {tested.state === 'delivered' ? 'arrived' : 'failed'}. {tested.attempts.map(attemptText).at(-1)}
        </Notice>
      )}
      {error && <Notice tone="bad">{error.message}</Notice>}
    </article>
  );
}
