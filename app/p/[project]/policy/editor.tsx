import { ArrowRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button.tsx';
import { Section } from '@/components/ui/section.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { Policy } from '@/lib/protocol/policy.ts';
import { type PolicyChange, type SettingValue, settingsOf, withSetting } from '@/lib/protocol/policy-changes.ts';
import { GroundsTable } from './grounds-table.tsx';
import { SettingRow } from './setting-row.tsx';
import { SECTIONS } from './wording.ts';

type Props = {
  draft: Policy;
  changes: PolicyChange[];
  onChange: (draft: Policy) => void;
  onDiscard: () => void;
  onReview: () => void;
};

export function Editor({ draft, changes, onChange, onDiscard, onReview }: Props): ReactNode {
  // A number field keeps what was typed, so discarding makes the fields anew.
  const [discards, setDiscards] = useState(0);
  const values = new Map(settingsOf(draft).map(({ path, value }) => [path, value]));
  const fieldOf = (path: string) => ({
    value: values.get(path) as SettingValue,
    change: changes.find((change) => change.path === path),
    onChange: (value: SettingValue) => onChange(withSetting(draft, path, value)),
  });
  const looser = changes.filter(({ direction }) => direction === 'looser').length;

  return (
    <form
      className="flex min-h-0 flex-1 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        onReview();
      }}
    >
      <div key={discards} className="relative min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto max-w-5xl space-y-4 p-4">
          {SECTIONS.map(({ title, note, settings }) => (
            <Section key={title} title={title} note={note}>
              <div className="-mb-2.5 divide-y border-t">
                {settings.map((setting) => (
                  <SettingRow key={setting.path} {...setting} {...fieldOf(setting.path)} />
                ))}
              </div>
            </Section>
          ))}
          <GroundsTable fieldOf={fieldOf} />
        </div>
      </div>
      <div className="flex flex-wrap items-center justify-end gap-2 border-t bg-canvas px-4 py-2">
        <p role="status" className="mr-auto text-soft max-sm:w-full">
          {changes.length === 0
            ? 'Change a setting, then see what it would have done.'
            : plural(changes.length, 'unsaved change')}
          {looser > 0 && <span className="text-warn">, {looser} looser</span>}
        </p>
        <Button
          look="quiet"
          disabled={changes.length === 0}
          onClick={() => {
            onDiscard();
            setDiscards(discards + 1);
          }}
        >
          Discard
        </Button>
        <Button type="submit" look="primary" disabled={changes.length === 0}>
          Replay before saving <ArrowRight />
        </Button>
      </div>
    </form>
  );
}
