import { type ReactNode, useState } from 'react';
import { useAction } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { Input, Labelled } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Segmented } from '@/components/ui/segmented.tsx';
import { DEFAULT_FLOOD_LIMIT, DEFAULT_TOPICS, FLOOD_WINDOW_MINUTES } from '@/lib/protocol/alert-topics.ts';
import type { Endpoint, NewEndpoint } from '@/lib/protocol/alerts.ts';
import { TOPIC_GROUPS, TOPIC_NAMES } from './topics.ts';
import { useAlertsCall } from './use-alerts-call.ts';

export const FORMAT_NAMES: Record<Endpoint['format'], string> = { webhook: 'Webhook', slack: 'Slack' };

const FORMATS = (['webhook', 'slack'] as const).map((value) => ({ value, label: FORMAT_NAMES[value] }));

/** Without `endpoint` it adds one. `onClose` is given what was saved, if anything. */
type Props = { endpoint?: Endpoint; onClose: (saved?: NewEndpoint) => void };

export function EndpointForm({ endpoint, onClose }: Props): ReactNode {
  const call = useAlertsCall();
  const [format, setFormat] = useState<Endpoint['format']>('webhook');
  const saving = useAction(async (form: FormData) => {
    const json = { name: form.get('name'), topics: form.getAll('topic'), floodLimit: Number(form.get('floodLimit')) };
    onClose(
      await (endpoint
        ? call<Endpoint>(['alert-endpoints', endpoint.id], { method: 'PUT', json })
        : call<NewEndpoint>(['alert-endpoints'], { method: 'POST', json: { ...json, format, url: form.get('url') } })),
    );
  });

  return (
    <form
      aria-label={endpoint ? `Change ${endpoint.name}` : 'New endpoint'}
      className="card space-y-4 p-4 shadow-xs"
      onSubmit={(event) => {
        event.preventDefault();
        void saving.run(new FormData(event.currentTarget));
      }}
    >
      {!endpoint && (
        <div className="flex">
          <Segmented label="Format" value={format} segments={FORMATS} onChange={setFormat} />
        </div>
      )}
      <div className="grid gap-3 sm:grid-cols-[14rem_1fr]">
        <Labelled label="Name">
          {(id) => <Input id={id} name="name" required autoFocus defaultValue={endpoint?.name} placeholder="On call" />}
        </Labelled>
        {!endpoint && (
          <Labelled label={format === 'slack' ? "Slack's incoming webhook URL" : 'URL'}>
            {(id) => <Input id={id} name="url" type="url" required autoComplete="off" placeholder="https://" />}
          </Labelled>
        )}
      </div>
      <div className="grid gap-3 sm:grid-cols-3">
        {TOPIC_GROUPS.map(({ name, topics }) => (
          <fieldset key={name}>
            <legend className="caption mb-1">{name}</legend>
            {topics.map((topic) => (
              <label key={topic} className="flex cursor-pointer items-center gap-2 py-1">
                <input
                  type="checkbox"
                  name="topic"
                  value={topic}
                  defaultChecked={(endpoint?.topics ?? DEFAULT_TOPICS).includes(topic)}
                  className="size-3.5 accent-accent-solid"
                />
                {TOPIC_NAMES[topic]}
              </label>
            ))}
          </fieldset>
        ))}
      </div>
      <Labelled label="Flood limit">
        {(id) => (
          <p className="flex items-center gap-2 text-soft">
            <Input
              id={id}
              name="floodLimit"
              type="number"
              required
              min={1}
              defaultValue={endpoint?.floodLimit ?? DEFAULT_FLOOD_LIMIT}
              className="w-20! shrink-0 text-ink"
            />
            alerts in {FLOOD_WINDOW_MINUTES} minutes, for each kind of task. The rest are counted in one digest.
          </p>
        )}
      </Labelled>
      {saving.error && <Notice tone="bad">{saving.error.message}</Notice>}
      <div className="flex gap-2">
        <Button type="submit" look="primary" busy={saving.busy}>
          {endpoint ? 'Save' : 'Add the endpoint'}
        </Button>
        <Button onClick={() => onClose()}>Cancel</Button>
      </div>
    </form>
  );
}
