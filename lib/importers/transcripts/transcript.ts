// A conversation as every transcript format is read, before it becomes events.
import type { JsonObject } from '../../protocol/fields.ts';
import type { Trust } from '../../protocol/trust.ts';

/** Without `by`, a turn is the user's if its role says so, and otherwise that of the agent in control. */
export type Speaker = { by?: string; role?: 'user'; trust?: Trust };

/** `instructions` is a system prompt, a `thought` is said to nobody, and a `plan` is Markdown. */
export type Deed =
  | { kind: 'message'; text: string; to?: string; plan?: string }
  | { kind: 'thought' | 'instructions'; text: string }
  | { kind: 'call'; id?: string; tool: string; args: JsonObject }
  | { kind: 'result'; call?: string; tool?: string; ok: boolean; output: unknown };

/** `entry` is the place, in the file's own list, of the message that it came from. */
export type Turn = Deed & Speaker & { where: string; entry: number; at?: string; meta?: JsonObject };
export type TurnOf<Kind extends Turn['kind']> = Extract<Turn, { kind: Kind }>;

/** Names that stand for a person in every format. */
export const isHuman = (name = ''): boolean => /^(?:user|human)$/i.test(name);
