import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { type ApiError, callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { TrustBadge } from '@/components/events/trust-badge.tsx';
import { Button } from '@/components/ui/button.tsx';
import { Input, Labelled, TextArea } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import type { AgentSummary } from '@/lib/protocol/agent-views.ts';
import type { Trust } from '@/lib/protocol/trust.ts';

const LEVELS: Record<Trust, string> = {
  untrusted: 'Its messages are never delivered.',
  peer: 'Its claims count once they are confirmed.',
  trusted: 'It may verify others’ claims, and its word allows small changes.',
  principal: 'Its asks are obeyed, writes included. For whoever owns the task.',
};

function linesOf(text: FormDataEntryValue | null): string[] | undefined {
  const lines = String(text)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return lines.length > 0 ? [...new Set(lines)] : undefined;
}

function keyOf(text: string): unknown {
  let key: { d?: unknown } | null | undefined;
  try {
    key = text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new Error('The public key is not JSON. Paste it as a JWK, with its braces.');
  }
  if (key?.d !== undefined) throw new Error('That is the private key, and it was not sent. Leave out "d".');
  return key;
}

type Props = { agent?: AgentSummary; onCancel: () => void; onSaved: (id: string) => void };

export function RegistrationForm({ agent, onCancel, onSaved }: Props): ReactNode {
  const { slug } = useProject();
  const save = useAction(async (form: FormData) => {
    const id = agent?.id ?? String(form.get('id')).trim();
    if (/^\.{0,2}$/.test(id)) throw new Error('The id cannot be blank, "." or "..".');
    const path = apiPath(['agents', id]);
    const unlessUnknown = (error: ApiError): undefined => {
      if (error.code !== 'not_found') throw error;
    };
    if (!agent && (await callApi<AgentSummary>(slug, path).catch(unlessUnknown))?.registered)
      throw new Error('An agent with this id is registered already. Edit it on its own page.');
    const json = {
      trust: form.get('trust'),
      // An empty list differs from none in an observed task, so one that was registered is kept.
      tools: linesOf(form.get('tools')) ?? (agent?.tools && []),
      controls: linesOf(form.get('controls')),
      publicKey: keyOf(String(form.get('publicKey'))),
    };
    await callApi(slug, path, { method: 'PUT', json });
    onSaved(id);
  });

  return (
    <form
      className="space-y-3 [&_textarea]:font-mono"
      onSubmit={(event) => {
        event.preventDefault();
        save.run(new FormData(event.currentTarget));
      }}
    >
      {!agent && (
        <Labelled label="Id" hint="Exactly as its events give it.">
          {(id, hintId) => (
            <Input id={id} aria-describedby={hintId} name="id" required autoFocus maxLength={200} autoComplete="off" />
          )}
        </Labelled>
      )}
      <fieldset className="space-y-1">
        <legend className="caption mb-1">Trust</legend>
        {Object.entries(LEVELS).map(([level, meaning]) => (
          <label
            key={level}
            className="grid cursor-pointer grid-cols-[auto_5.25rem_1fr] items-center justify-items-start gap-2 rounded-md border px-2 py-1.5 hover:bg-canvas has-checked:border-accent/60 has-checked:bg-chain"
          >
            <input
              type="radio"
              name="trust"
              value={level}
              defaultChecked={level === (agent?.trust ?? 'peer')}
              className="size-3.5 accent-accent-solid"
            />
            <TrustBadge trust={level as Trust} />
            <span className="text-soft text-xs">{meaning}</span>
          </label>
        ))}
      </fieldset>
      <Labelled label="Tools" hint="One a line. In a guarded task it can call, and report on, only these.">
        {(id, hintId) => (
          <TextArea
            id={id}
            aria-describedby={hintId}
            name="tools"
            rows={3}
            spellCheck={false}
            defaultValue={agent?.tools?.join('\n')}
          />
        )}
      </Labelled>
      <Labelled
        label="Controlled sources"
        hint="One URI prefix a line: what it can write to. A check against one of these confirms nothing."
      >
        {(id, hintId) => (
          <TextArea
            id={id}
            aria-describedby={hintId}
            name="controls"
            rows={2}
            spellCheck={false}
            placeholder="https://wiki.example/builder/"
            defaultValue={agent?.controls?.join('\n')}
          />
        )}
      </Labelled>
      <Labelled label="Public key" hint="An Ed25519 JWK. With one, a message that it has not signed is refused.">
        {(id, hintId) => (
          <TextArea
            id={id}
            aria-describedby={hintId}
            name="publicKey"
            rows={2}
            spellCheck={false}
            placeholder='{"kty":"OKP","crv":"Ed25519","x":"…"}'
            defaultValue={agent?.publicKey && JSON.stringify(agent.publicKey)}
          />
        )}
      </Labelled>
      {save.error && <Notice tone="bad">{save.error.message}</Notice>}
      <div className="flex justify-end gap-2">
        <Button look="quiet" onClick={onCancel}>
          Cancel
        </Button>
        <Button type="submit" look="primary" busy={save.busy}>
          {agent?.registered ? 'Save' : 'Register'}
        </Button>
      </div>
    </form>
  );
}
