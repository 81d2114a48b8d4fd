import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge.tsx';
import type { PolicyChange, SettingValue } from '@/lib/protocol/policy-changes.ts';
import { labelOf } from './wording.ts';

type Direction = PolicyChange['direction'];

export const DIRECTION_TONES: Record<Direction, Tone> = { looser: 'warn', stricter: 'info', neither: 'neutral' };
const DIRECTION_LABELS: Record<Direction, string> = { looser: 'Looser', stricter: 'Stricter', neither: 'Changed' };

export function DirectionBadge({ direction, children }: { direction: Direction; children?: ReactNode }): ReactNode {
  return (
    <Badge tone={DIRECTION_TONES[direction]}>
      {DIRECTION_LABELS[direction]}
      {children && <>, {children}</>}
    </Badge>
  );
}

const textOf = (value: SettingValue): string => (typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value));

export function ChangeList({ changes }: { changes: PolicyChange[] }): ReactNode {
  return (
    <ul className="space-y-1">
      {changes.map(({ path, before, after, direction }) => (
        <li key={path} className="grid grid-cols-[4.25rem_1fr] items-baseline justify-items-start gap-1">
          <DirectionBadge direction={direction} />
          <span>
            {labelOf(path)}:{' '}
            <span className="whitespace-nowrap">
              <del className="text-faint">{textOf(before)}</del> →{' '}
              <ins className="font-semibold no-underline">{textOf(after)}</ins>
            </span>
          </span>
        </li>
      ))}
    </ul>
  );
}
