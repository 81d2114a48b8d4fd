import type { ReactNode } from 'react';
import type { Role } from '@/lib/protocol/access.ts';
import { capitalised } from '../ui/wording.ts';

const MAY: Record<Role, string> = {
  runtime: 'Sends any event, and reads. For the code that runs your agents.',
  agent: 'Sends and reads as one agent, in its own tasks.',
  viewer: 'Reads the record.',
  reviewer: 'Reads, and reviews closed and escalated requests.',
  admin: 'Everything, including agents, policy, keys and members.',
};

type Props = { roles: readonly Role[]; onChange?: (role: Role) => void };

/** A form's `role` field. The first is chosen to begin with. */
export function RoleChoice({ roles, onChange }: Props): ReactNode {
  return (
    <fieldset>
      <legend className="mb-1 font-medium text-xs">Role</legend>
      <div className="divide-y overflow-hidden rounded-md border">
        {roles.map((role, index) => (
          <label
            key={role}
            className="flex cursor-pointer items-start gap-2.5 px-3 py-2 hover:bg-canvas has-checked:bg-canvas"
          >
            <input
              type="radio"
              name="role"
              value={role}
              defaultChecked={index === 0}
              onChange={() => onChange?.(role)}
              className="mt-1 accent-accent-solid"
            />
            <span>
              <span className="block font-medium">{capitalised(role)}</span>
              <span className="block text-soft text-xs">{MAY[role]}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
