import { binderOf, type Sql } from '../sql.ts';
import type { Facets, Kind, RowClass } from './classify.ts';

/** A class passes if, for each facet named, it has one of the values. `from` is inclusive and `to` is not. */
export type RowFilter = {
  kind: Kind;
  agent?: string;
  counterpart?: string;
  /** No part of a class: see `rowsOfTask`. */
  task?: string;
  facets?: Record<string, readonly string[] | undefined>;
  from?: number;
  to?: number;
};

export type StoredClass = RowClass & { id: number; count: number; lastAt: number };

/** Beyond any time that an event can have. */
export const END_OF_TIME = 8.64e15;

/** A condition on `index_classes AS class`, in project `$1`. Its values are appended to `values`. */
export function classCondition({ kind, agent, counterpart, facets = {}, from }: RowFilter, values: unknown[]): string {
  const bind = binderOf(values);
  const conditions = ['class.project_id = $1', `class.kind = ${bind(kind)}`];
  if (agent !== undefined) conditions.push(`class.agent = ${bind(agent)}`);
  if (counterpart !== undefined) conditions.push(`class.counterpart = ${bind(counterpart)}`);
  if (from !== undefined) conditions.push(`class.last_at >= ${bind(from)}`);
  for (const [name, wanted] of Object.entries(facets))
    if (wanted) conditions.push(`class.facets -> ${bind(name)}::text ?| ${bind(wanted)}::text[]`);
  return conditions.join(' AND ');
}

/** With their counts over all time. */
export async function readClasses(sql: Sql, projectId: number, filter: RowFilter): Promise<StoredClass[]> {
  const values: unknown[] = [projectId];
  const { rows } = await sql.query<StoredClass>(
    `SELECT id::float8, kind, agent, counterpart, facets, count::float8, last_at::float8 AS "lastAt"
     FROM index_classes AS class WHERE ${classCondition(filter, values)}`,
    values,
  );
  return rows;
}

export function valuesOf(facets: Facets, name: string): string[] {
  return [facets[name] ?? []].flat();
}
