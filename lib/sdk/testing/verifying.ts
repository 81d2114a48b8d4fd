import fc from 'fast-check';
import type { Claim } from '../../protocol/events.ts';
import type { Evidence } from '../../protocol/fields.ts';
import { Hearsay } from '../hearsay.ts';
import { LocalGuard } from '../local-guard.ts';
import type { TaskOptions, Verifier } from '../options.ts';
import type { Verification } from '../present.ts';
import type { Task } from '../task.ts';
import { RELEASE } from './guards.ts';

export const BUILT: Claim = { kind: 'step_done', subject: 'build' };

/** Options that let the peer's subject be the path. */
export const ANY_FACT = { kind: 'fact', subject: /.*/s, path: ({ subject }: Claim): string => subject } as const;

export const hostileSubjects = fc
  .array(
    fc.constantFrom(
      '..',
      '.',
      '/',
      '\\',
      '%2e',
      '%2f',
      '%252e',
      '@',
      ':',
      '//',
      '?',
      '#',
      ';',
      '\0',
      '\t',
      '．',
      '／',
      'root-next',
      'secret',
      'app.js',
      'q1',
    ),
    { minLength: 1, maxLength: 7 },
  )
  .map((parts) => parts.join(''));

type Verifying = { task: Task; backend: LocalGuard; claim(claim: Claim, evidence?: Evidence[]): Promise<Verification> };

/** A task with one verifier, and a peer that makes claims in it. */
export async function open(
  verifier: Verifier,
  options: Partial<TaskOptions> & { controls?: string[] } = {},
): Promise<Verifying> {
  const backend = new LocalGuard({
    agents: {
      planner: { trust: 'trusted', tools: ['lint'] },
      builder: { trust: 'peer', tools: ['lint'], controls: options.controls },
    },
  });
  const task = await new Hearsay({ backend, onError() {} }).openTask({ ...RELEASE, verifiers: [verifier], ...options });
  return {
    task,
    backend,
    claim: async (claim, evidence) => (await task.receive({ from: 'builder', text: '', claim, evidence })).verification,
  };
}

export async function outcome(verifier: Verifier, claim: Claim, evidence?: Evidence[]): Promise<Verification> {
  return (await open(verifier)).claim(claim, evidence);
}
