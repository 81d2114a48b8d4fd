import { hash } from 'node:crypto';
import type { MessageFact } from '../guard/facts.ts';
import { type Fact, type FactKey, factKey, REQUEST_PREFIX, State } from '../guard/state.ts';
import { escapeId, rowWithKey, type Sql } from './sql.ts';

const LONGEST_KEY = 250;

/** A key can hold a peer's subject, which may be longer than an index allows. */
export function storedKey(key: FactKey): string {
  const escaped = escapeId(key);
  return escaped.length <= LONGEST_KEY ? escaped : `#${hash('sha256', escaped)}`;
}

/** Has an entry for every key: undefined where the task has no such fact. A request's fact is in its row of `requests`. */
export async function readFacts(
  sql: Sql,
  projectId: number,
  task: string,
  keys: FactKey[],
): Promise<{ facts: Map<FactKey, Fact | undefined>; bytes: number }> {
  const { rows } = await sql.query<{ value: string | null }>(
    `SELECT CASE WHEN starts_with(wanted.key, $4)
       THEN (SELECT fact FROM ${rowWithKey('requests', { project_id: '$1', task: '$2', id: 'substr(wanted.key, length($4) + 1)' })})
       ELSE (SELECT value FROM facts WHERE project_id = $1 AND task = $2 AND key = wanted.key)
     END AS value FROM unnest($3::text[]) WITH ORDINALITY AS wanted (key, position) ORDER BY position`,
    [projectId, task, keys.map(storedKey), REQUEST_PREFIX],
  );
  return {
    facts: new Map(
      rows.map(({ value }, index) => [keys[index] as FactKey, value === null ? undefined : JSON.parse(value)]),
    ),
    bytes: rows.reduce((total, { value }, index) => total + (value?.length ?? 0) + (keys[index]?.length ?? 0), 0),
  };
}

/** The stored facts of those of these events that are messages. */
export async function readMessageFacts(
  sql: Sql,
  projectId: number,
  task: string,
  ids: string[],
): Promise<MessageFact[]> {
  const { facts } = await readFacts(
    sql,
    projectId,
    task,
    ids.map((id) => factKey('event', id)),
  );
  return new State((key) => facts.get(key)).messages(ids);
}
