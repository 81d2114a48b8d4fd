// The one way into the log and its derived tables: a single statement, for one event or a thousand tasks.
import type { Sql } from './sql.ts';
import { type Encoded, TASK_SCOPED, TASKS, type Table, type TaskWrite } from './task-write.ts';

type Part = Encoded & { table: Table };

function partOf(table: Table, writes: TaskWrite[]): Part {
  const { shape, values } = table.encode(writes, true);
  return { table, shape, values };
}

/**
 * More work for the same statement, as common table expressions with parameters from `$2` on. `condition` is on each
 * task's `new.id`, and `after` can read the ids of the tasks that were written from `won`.
 */
export type Rider = { name: string; values: unknown[]; before: string; condition: string; after: string };

function composeStatement(tasks: Part, scoped: Part[], rider?: Rider): string {
  let parameter = 1 + (rider?.values.length ?? 0);
  const settings = `$${++parameter}::int4`;
  const insert = ({ table: { name, types, onConflict }, shape }: Part, condition: string): string => {
    const columns = Object.keys(types).join(', ');
    const named = Object.entries(types).map(([column, type]) => {
      const value = `$${++parameter}::${type}`;
      return `${shape === 'plain' ? value : `unnest(${value}[])`} AS ${column}`;
    });
    return `INSERT INTO ${name} (project_id, ${columns}) SELECT $1, * FROM (SELECT ${named.join(', ')}) AS new WHERE ${condition} ${onConflict}`;
  };
  const isCurrent = `(${settings} IS NULL OR ${settings} = (SELECT settings_version FROM projects WHERE id = $1))`;
  const won = `won AS (${insert(tasks, rider ? `${isCurrent} AND ${rider.condition}` : isCurrent)} RETURNING id)`;
  // `IS TRUE` keeps the test a hashed look-up, where the planner would guess at a join.
  const hasWon = tasks.shape === 'plain' ? 'EXISTS (SELECT FROM won)' : '(new.task IN (SELECT id FROM won)) IS TRUE';
  const rest = scoped
    .filter(({ shape }) => shape !== 'none')
    .map((part) => `write_${part.table.name} AS (${insert(part, hasWon)})`);
  const steps = rider ? [rider.before, won, ...rest, rider.after] : [won, ...rest];
  return `WITH ${steps.join(', ')} SELECT id FROM won`;
}

/** By the shapes of their parts: a statement leaves out the tables with none, since each costs time to set up. */
const statements = new Map<string, string>();

function preparedFor(tasks: Part, scoped: Part[], rider?: Rider): { name: string; text: string } {
  const name = `${rider?.name ?? 'write'}-${[tasks, ...scoped].map(({ shape }) => shape[0]).join('')}`;
  const text = statements.get(name) ?? composeStatement(tasks, scoped, rider);
  statements.set(name, text);
  return { name, text };
}

/**
 * Returns the ids of the tasks that were written. The others had moved on, or were judged under settings that are no
 * longer those at `settingsVersion` (null: do not check), and nothing of theirs was written.
 */
export async function writeTasks(
  sql: Sql,
  projectId: number,
  settingsVersion: number | null,
  writes: TaskWrite[],
  rider?: Rider,
): Promise<Set<string>> {
  if (writes.length === 0) return new Set();
  const [tasks, scoped] = [partOf(TASKS, writes), TASK_SCOPED.map((table) => partOf(table, writes))];
  const statement = preparedFor(tasks, scoped, rider);
  const values = ([projectId] as unknown[]).concat(
    rider?.values ?? [],
    settingsVersion,
    tasks.values,
    ...scoped.map((part) => part.values),
  );
  const { rows } = await sql.query<{ id: string }>(statement, values);
  return new Set(rows.map(({ id }) => id));
}
