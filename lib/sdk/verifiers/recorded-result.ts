import { isDeepStrictEqual } from 'node:util';
import { isOpen } from '../../protocol/step.ts';
import type { Verifier } from '../options.ts';
import { findingOf, type Scope, scoped, toolSource } from './scope.ts';

export type RecordedResultOptions = {
  /** `step_done` claims that the tool succeeded, and the others that it failed. `tool_result` by default. */
  kind?: 'tool_result' | 'resource_unavailable' | 'step_done';
  /** The tools' names. */
  subject: Scope['subject'];
};

/** Holds a claim about a tool against its latest recorded result. Without one, it is left to the next verifier. */
export function recordedResult({ kind = 'tool_result', subject }: RecordedResultOptions): Verifier {
  return scoped({ kind, subject }, async ({ claim: { subject: tool }, task }) => {
    const result = task.latestResult(tool);
    if (!result) return undefined;
    const agrees = result.ok === (kind === 'step_done');
    if (agrees) {
      // The claim reaches every step with this tool, and a peer can ask for a read with arguments that are bound to fail.
      const steps = (await task.plan()).filter((step) => step.tool === tool && isOpen(step));
      const fixed = steps.flatMap(({ args = {} }) => Object.entries(args));
      if (!fixed.every(([name, value]) => isDeepStrictEqual(result.args?.[name], value))) return undefined;
    }
    return findingOf(agrees, toolSource(tool), { result: result.id, ok: result.ok });
  });
}
