'use client';

import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

const ITEM =
  'flex h-8 cursor-pointer select-none items-center gap-2 rounded px-2 outline-none data-highlighted:bg-raised';

type MenuProps = { trigger: ReactNode; heading: ReactNode; align?: 'start' | 'end'; children: ReactNode };

export function Menu({ trigger, heading, align = 'start', children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={6}
          className="card z-50 min-w-48 max-w-80 p-1 shadow-lg outline-none"
        >
          <DropdownMenu.Label className="caption px-2 py-1.5">{heading}</DropdownMenu.Label>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem(props: ComponentProps<typeof DropdownMenu.Item>): ReactNode {
  return <DropdownMenu.Item className={ITEM} {...props} />;
}

type ChoicesProps = {
  value?: string;
  choices: { value: string; label: ReactNode }[];
  onChange: (value: string) => void;
};

export function MenuChoices({ value, choices, onChange }: ChoicesProps): ReactNode {
  return (
    <DropdownMenu.RadioGroup value={value} onValueChange={onChange}>
      {choices.map((choice) => (
        <DropdownMenu.RadioItem key={choice.value} value={choice.value} className={ITEM}>
          {choice.label}
          <DropdownMenu.ItemIndicator className="ml-auto">
            <Check />
          </DropdownMenu.ItemIndicator>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
