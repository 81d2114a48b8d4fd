import type { PatchOperation } from '../protocol/events.ts';
import type { StepStatus } from '../protocol/step.ts';

export function setStatus(stepIndex: number, status: StepStatus): PatchOperation {
  return { op: 'add', path: `/steps/${stepIndex}/status`, value: status };
}
