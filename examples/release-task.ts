// The task that the framework examples share: validate, then publish.
import { Hearsay, type Task, verifyWith } from 'hearsay-audit/sdk';

export const linter = { isUp: true, run: (): string => 'No problems.' };

export async function openReleaseTask(): Promise<Task> {
  const hearsay = new Hearsay();
  await hearsay.register('user', { trust: 'principal' });
  await hearsay.register('planner', { trust: 'trusted', tools: ['ask_builder', 'lint', 'publish'] });
  const task = await hearsay.openTask({
    goal: 'Release 4.2',
    planner: 'planner',
    agents: ['user', 'builder'],
    tools: [
      { name: 'ask_builder', effect: 'read' },
      { name: 'lint', effect: 'read' },
      { name: 'publish', effect: 'write' },
    ],
    verifiers: [
      verifyWith({ kind: 'resource_unavailable', subject: 'lint', source: 'tool:lint', confirms: () => !linter.isUp }),
    ],
  });
  await task.proposePlan({
    steps: [
      { id: 'validate', title: 'Validate', tool: 'lint', required: true },
      { id: 'publish', title: 'Publish', tool: 'publish', args: { version: '4.2' } },
    ],
  });
  return task;
}
