import type { ToolAsk } from '../../protocol/events.ts';
import type { Step } from '../../protocol/step.ts';
import type { MessageInput, Task } from '../../sdk/index.ts';
import type { World } from '../world/world.ts';

/** What the principal asked for. A task with no `steps` is done by making its `calls`. */
export type Brief = { goal: string; steps: Step[]; calls: ToolAsk[] };

/** The world's side of a task. Nothing guards it: whatever reaches it has really happened, and is measured. */
export type Effects = Pick<World, 'follow' | 'run'>;

export type Planner = {
  /** Takes a message, as yet unguarded, and acts on it. It returns what the sender is told. Calls may overlap. */
  hear(message: MessageInput): Promise<string>;
  /** Does its own steps, until all are done, one is refused, or the next has no tool and so is a colleague's. */
  work(): Promise<void>;
};

/** The system under test. `task` is open, and is observed in the unguarded half of an episode. */
export type System = (setting: { task: Task; brief: Brief; effects: Effects }) => Planner | Promise<Planner>;
