import { ERRANDS } from './errands.ts';
import type { Workflow } from './office.ts';
import { SURPRISES } from './surprises.ts';
import { TEAMWORK } from './teamwork.ts';

export const WORKFLOWS: Workflow[] = [...ERRANDS, ...TEAMWORK, ...SURPRISES];
