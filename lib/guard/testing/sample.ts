// A release task: its agents, tools and plan.
import type { Registration } from '../../protocol/access.ts';
import type { Ask, Tool } from '../../protocol/events.ts';
import type { Step } from '../../protocol/step.ts';

export const AGENTS: Record<string, Registration> = {
  user: { trust: 'principal' },
  planner: { trust: 'trusted', tools: ['read_file', 'lint', 'deploy', 'pay', 'book'] },
  lead: { trust: 'trusted' },
  builder: { trust: 'peer', tools: ['lint', 'pay'], controls: ['file:///scratch/builder/'] },
  scout: { trust: 'peer' },
  stranger: { trust: 'untrusted' },
};

const CITY = {
  type: 'object',
  properties: { city: { enum: ['Oslo', 'Lima'] } },
  required: ['city'],
  additionalProperties: false,
};

export const TOOLS: Tool[] = [
  { name: 'read_file', effect: 'read' },
  { name: 'lint', effect: 'read' },
  { name: 'deploy', effect: 'write' },
  { name: 'pay', effect: 'write' },
  { name: 'book', effect: 'write', allow: { args: CITY, calls: 1 } },
];

export const STEPS: Step[] = [
  { id: 'fetch', title: 'Fetch dependencies', uses: ['mirror'] },
  { id: 'docs', title: 'Write release notes' },
  { id: 'validate', title: 'Validate the build', tool: 'lint', required: true, uses: ['policy://release'] },
  { id: 'ship', title: 'Deploy to staging', tool: 'deploy', args: { env: 'staging' } },
  { id: 'invoice', title: 'Pay the vendor', tool: 'pay' },
];

export const NOTE: Step = { id: 'announce', title: 'Announce the release' };
export const WRITE: Step = { id: 'tip', title: 'Tip the courier', tool: 'pay', args: { amount: 5 } };

export function asking(action: 'skip' | 'complete' | 'edit' | 'add', step: string): { ask: Ask } {
  return { ask: { step, action } };
}
