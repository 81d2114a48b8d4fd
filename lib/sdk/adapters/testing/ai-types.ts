// Checked by the compiler: guarded tools keep their types.
import { type InferToolInput, type InferToolOutput, tool } from 'ai';
import { expectTypeOf } from 'vitest';
import { z } from 'zod';
import type { Task } from '../../task.ts';
import { guardTools, type Refused } from '../ai.ts';

declare const task: Task;

const count = tool({ inputSchema: z.object({ word: z.string() }), execute: ({ word }) => word.length });
const tools = guardTools(
  task,
  { count, ask: count },
  { delegates: { ask: 'builder' }, isFailure: (name) => name === '' },
);

expectTypeOf<InferToolInput<typeof tools.count>>().toEqualTypeOf<{ word: string }>();
expectTypeOf<InferToolOutput<typeof tools.count>>().toEqualTypeOf<number | Refused>();
expectTypeOf<InferToolOutput<typeof tools.ask>>().toEqualTypeOf<number | string | Refused>();
