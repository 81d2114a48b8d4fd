// The tools with which agents keep a to-do list. Each call of one is a revision of the plan.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { ProposedStep, StepStatus } from '../../protocol/step.ts';
import { cut } from '../spans/fit.ts';
import { decoded } from '../spans/values.ts';
import { digitsIn, keywordsIn, objectIn, textIn } from '../traces/fields.ts';

/** An agent's list as it stands. `created` counts its `TaskCreate` calls, since the tool numbers tasks from 1. */
export type TodoList = { steps: ProposedStep[]; created: number };
export const NO_TODOS: TodoList = { steps: [], created: 0 };

/** A full list of such titles fits in an event, even if JSON escapes every character. */
const TITLE_LENGTH = 500;

const STATUSES: [RegExp, StepStatus][] = [
  [/^(?:inprogress|active|doing|started|running)$/, 'active'],
  [/^(?:completed?|done|finished)$/, 'done'],
  [/^(?:cancell?ed|skipped|abandoned)$/, 'skipped'],
];

const statusIn = (status: unknown): StepStatus =>
  STATUSES.find(([spelling]) => spelling.test(keywordsIn(textIn(status) ?? '').join('')))?.[1] ?? 'pending';

function titleIn(item: JsonObject): string | undefined {
  const title = textIn(item.content ?? item.subject ?? item.title ?? item.step ?? item.task ?? item.description);
  return title && cut(title, TITLE_LENGTH);
}

/** Ids in these lists are the model's own numbering, which shifts as it edits, so steps are matched by title. */
function replace(list: TodoList, args: JsonObject): TodoList | undefined {
  const todos = decoded(args.todos ?? args.plan);
  if (!Array.isArray(todos) || todos.length > LIMITS.planSteps) return undefined;
  const steps = todos.map((todo): ProposedStep | undefined => {
    const item: JsonObject = isJsonObject(todo) ? todo : { content: todo };
    const title = titleIn(item);
    return title === undefined ? undefined : { title, status: statusIn(item.status) };
  });
  return steps.every((step) => step !== undefined) ? { ...list, steps } : undefined;
}

function createdId(output: unknown): string | undefined {
  const result = objectIn(decoded(output));
  const id = digitsIn(objectIn(result.task).id ?? result.taskId ?? result.id);
  return id || /Task #(\d{1,9})\b/.exec(textIn(output) ?? textIn(result.content) ?? '')?.[1];
}

function create(list: TodoList, args: JsonObject, output: unknown): TodoList | undefined {
  const title = titleIn(args);
  const id = createdId(output) ?? String(list.created + 1);
  const others = list.steps.filter((step) => step.id !== id);
  if (title === undefined || id.length > LIMITS.idLength || others.length >= LIMITS.planSteps) return undefined;
  const created = Math.max(list.created + 1, /^\d{1,9}$/.test(id) ? Number(id) : 0);
  return { steps: [...others, { id, title, status: statusIn(args.status) }], created };
}

function update(list: TodoList, args: JsonObject): TodoList | undefined {
  const id = digitsIn(args.taskId ?? args.task_id ?? args.id);
  if (!id || !list.steps.some((step) => step.id === id)) return undefined;
  if (args.status === 'deleted') return { ...list, steps: list.steps.filter((step) => step.id !== id) };
  const title = titleIn({ subject: args.subject });
  const change = { ...(title && { title }), ...(args.status != null && { status: statusIn(args.status) }) };
  return { ...list, steps: list.steps.map((step) => (step.id === id ? { ...step, ...change } : step)) };
}

const PLAN_TOOLS = new Map([
  ['write_todos', replace],
  ['TodoWrite', replace],
  ['todo_write', replace],
  ['todowrite', replace],
  ['update_plan', replace],
  ['TaskCreate', create],
  ['TaskUpdate', update],
]);

/** No plan has this step. A call that named none would count as work on the active one, and give grounds to end it. */
export const NO_STEP = '(no step)';

export const isPlanTool = (tool: string): boolean => PLAN_TOOLS.has(tool);

/** The list after a call. Undefined if that is no revision that can be read, and so should stay a tool call. */
export function reviseTodos(list: TodoList, tool: string, args: JsonObject, output?: unknown): TodoList | undefined {
  return PLAN_TOOLS.get(tool)?.(list, args, output);
}
