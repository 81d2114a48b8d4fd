import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { CodeBlock } from '@/components/ui/code-block.tsx';
import { Select } from '@/components/ui/field.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import type { KeyInput, NewKey } from '@/lib/protocol/access.ts';

const KEY_USES = {
  runtime: 'can send any event, import files and read the project',
  admin: 'can do everything, such as register agents and make more keys',
} as const;

export type CreatedKey = { name: string; key: string };

export function CreateKey({ onCreate }: { onCreate: (created: CreatedKey) => void }): ReactNode {
  const { slug } = useProject();
  const [key, setKey] = useState<string>();
  const [role, setRole] = useState<keyof typeof KEY_USES>('runtime');
  const create = useAction(async () => {
    const json: KeyInput = { name: `Dashboard ${new Date().toISOString().slice(0, 19)}Z`, role };
    const created = await callApi<NewKey>(slug, apiPath(['keys']), { method: 'POST', json });
    setKey(created.key);
    onCreate({ name: json.name, key: created.key });
  });
  return (
    <>
      {key ? (
        <>
          <p className="text-soft">
            This {role} key {KEY_USES[role]}. It is shown only this once.
          </p>
          <CodeBlock name="key" code={key} />
        </>
      ) : (
        <div className="flex items-center gap-2">
          <Button busy={create.busy} onClick={() => create.run()}>
            <KeyRound /> Create a key
          </Button>
          <div className="w-28">
            <Select
              aria-label="The key's role"
              value={role}
              disabled={create.busy}
              onChange={({ target }) => setRole(target.value as typeof role)}
            >
              {Object.keys(KEY_USES).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </div>
        </div>
      )}
      {create.error && <Notice tone="bad">{create.error.message}</Notice>}
    </>
  );
}
