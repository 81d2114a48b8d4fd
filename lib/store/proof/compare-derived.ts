// Compares rows that were derived again with those that are stored, by the same columns that the write path fills.
import { isDeepStrictEqual } from 'node:util';
import { rowWithKey, type Sql } from '../sql.ts';
import { DERIVED_TABLES, type TaskWrite } from '../task-write.ts';

type Row = Record<string, unknown>;

const KEYS: Record<string, string[]> = { facts: ['key'], requests: ['id'], plan_changes: ['place', 'seq'] };

/** A fact that has been stored and read back can have its fields in another order. */
function isSameJson(one: unknown, other: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(one as string), JSON.parse(other as string));
  } catch {
    return false;
  }
}

/** Whether the stored text is the same JSON object as the derived text. */
const isRespelt = (derived: unknown, stored: unknown): boolean =>
  typeof derived === 'string' && derived.startsWith('{') && isSameJson(derived, stored);

/** By task, the first of the writes' rows that is not stored as it is there. Rows that are only stored are not found. */
export async function findDifferences(sql: Sql, projectId: number, writes: TaskWrite[]): Promise<Map<string, string>> {
  const differences = new Map<string, string>();
  for (const { name, types, encode } of DERIVED_TABLES) {
    const arrays = encode(writes).values;
    if (arrays.length === 0) continue;
    const [columns, key] = [Object.keys(types), KEYS[name] as string[]];
    const of = (table: string): string => columns.map((column) => `${table}.${column}`).join(', ');
    const seek = Object.fromEntries(['task', ...key].map((column) => [column, `derived.${column}`]));
    const { rows } = await sql.query<{ derived: Row; stored: Row | null }>(
      `SELECT to_json(derived) AS derived, to_json(${name}) AS stored
       FROM (SELECT ${columns.map((column, index) => `unnest($${index + 2}::${types[column]}[]) AS ${column}`).join(', ')}) AS derived
       LEFT JOIN ${rowWithKey(name, { project_id: '$1', ...seek })} ON true
       WHERE (${of('derived')}) IS DISTINCT FROM (${of(name)})`,
      [projectId, ...arrays],
    );
    for (const { derived, stored } of rows) {
      const column = columns.find((one) => derived[one] !== stored?.[one] && !isRespelt(derived[one], stored?.[one]));
      const row = `row ${JSON.stringify(derived[key.at(-1) as string])} of ${name}`;
      if (column)
        differences.set(derived.task as string, stored ? `${row} has another ${column}` : `${row} is missing`);
    }
  }
  return differences;
}
