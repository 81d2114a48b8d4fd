// The one way into the log and its derived tables: a single statement, for one event or a thousand tasks.
import type { RequestFact } from '../guard/facts.ts';
import { queuedAt } from '../guard/request/queueing.ts';
import type { FactKey } from '../guard/state.ts';
import type { KeyedAlert } from '../protocol/alerts.ts';
import { binaryArray, type ColumnType, type ColumnValues, firstOf, lengthOf } from './binary-array.ts';
import { storedKey } from './facts.ts';
import type { LoggedEvent } from './log.ts';
import { withSaltedHash } from './salt.ts';
import { escapeId, type Sql } from './sql.ts';
import type { TaskRow } from './tasks.ts';

export type LaterDecisionRow = { eventId: string; seq: number; decidedAt: number; decision: string };
export type PlanChangeRow = {
  place: bigint;
  seq: number;
  at: number;
  by: string;
  decision: string;
  steps: string | null;
};

/** All that one write does to one task. It happens whole, and only if `task.version` follows the stored version. */
export type TaskWrite = {
  task: TaskRow;
  events: LoggedEvent[];
  laterDecisions: LaterDecisionRow[];
  facts: { key: FactKey; value: string }[];
  requests: RequestFact[];
  planChanges: PlanChangeRow[];
  alerts: KeyedAlert[];
};

type Column<Row> = { [Type in ColumnType]: [Type, (row: Row, task: TaskRow) => ColumnValues[Type] | null] }[ColumnType];

type Table = {
  name: string;
  types: Record<string, ColumnType>;
  onConflict: string;
  /** One array parameter a column, or none if there are no rows. */
  encode: (writes: TaskWrite[]) => Buffer[];
};

function table<Row>(
  name: string,
  rowsOf: (write: TaskWrite) => Row[],
  columns: Record<string, Column<Row>>,
  upsert?: { key: string[]; keep?: string[]; when?: string },
): Table {
  const updated = Object.keys(columns).filter(
    (column) => !upsert?.key.includes(column) && !upsert?.keep?.includes(column),
  );
  const assignments = updated.map((column) => `${column} = excluded.${column}`).join(', ');
  const action = assignments ? `UPDATE SET ${assignments} WHERE ${upsert?.when ?? 'true'}` : 'NOTHING';
  return {
    name,
    types: Object.fromEntries(Object.entries(columns).map(([column, [type]]) => [column, type])),
    onConflict: upsert ? `ON CONFLICT (project_id, ${upsert.key.join(', ')}) DO ${action}` : '',
    encode(writes) {
      const rows: Row[] = [];
      const tasks: TaskRow[] = [];
      for (const write of writes) {
        for (const row of rowsOf(write)) {
          rows.push(row);
          tasks.push(write.task);
        }
      }
      if (rows.length === 0) return [];
      return Object.values(columns).map(([type, value]) =>
        binaryArray(
          type,
          rows.map((row, index) => value(row, tasks[index] as TaskRow)),
        ),
      );
    },
  };
}

const task: Column<unknown> = ['text', (_, { id }) => id];

const TASKS = table(
  'tasks',
  (write) => [write.task],
  {
    id: task,
    mode: ['text', (row) => row.mode],
    version: ['int4', (row) => row.version],
    head: ['int4', (row) => row.head],
    backlog: ['int4', (row) => row.backlog],
    events: ['int4', (row) => row.events],
    created_at: ['timestamptz', (row) => row.receivedAt],
    received_at: ['timestamptz', (row) => row.receivedAt],
    active_at: ['timestamptz', (row) => row.receivedAt - (row.receivedAt % 1000)],
    goal: ['text', ({ tally }) => tally.goal],
    planner: ['text', ({ tally }) => tally.planner],
    members: ['jsonb', ({ tally }) => JSON.stringify(tally.members)],
    agents: ['jsonb', ({ tally }) => JSON.stringify(tally.agents)],
    messages: ['int4', ({ tally }) => tally.messages],
    plan_changes: ['int4', ({ tally }) => tally.planChanges],
    flagged: ['int4', ({ tally }) => tally.flagged],
    queued: ['int4', ({ tally }) => tally.queued],
    unsequenced: ['bool', () => true],
  },
  { key: ['id'], keep: ['mode', 'created_at'], when: 'tasks.version + 1 = excluded.version' },
);

const TASK_SCOPED: Table[] = [
  table('events', ({ events }) => events.map(withSaltedHash), {
    task,
    seq: ['int4', ({ logged }) => logged.seq],
    id: ['text', ({ logged }) => escapeId(logged.event.id)],
    type: ['text', ({ logged }) => logged.event.type],
    place: ['int8', ({ logged }) => logged.place],
    received_at: ['timestamptz', ({ logged }) => logged.receivedAt],
    settings_version: ['int4', ({ logged }) => logged.settingsVersion],
    sent_by: ['text', ({ logged }) => logged.sentBy],
    via_agent_key: ['bool', ({ logged }) => logged.viaAgentKey],
    hash: ['bytea', (row) => row.hash],
    salt: ['bytea', (row) => row.salt],
    body: ['bytea', ({ logged }) => logged.body],
    decision: ['text', ({ logged }) => logged.decision],
  }),
  table('later_decisions', (write) => write.laterDecisions, {
    task,
    event_id: ['text', (row) => escapeId(row.eventId)],
    seq: ['int4', (row) => row.seq],
    decided_at: ['timestamptz', (row) => row.decidedAt],
    decision: ['text', (row) => row.decision],
  }),
  table(
    'facts',
    (write) => write.facts,
    { task, key: ['text', (row) => storedKey(row.key)], value: ['text', (row) => row.value] },
    { key: ['task', 'key'] },
  ),
  table(
    'requests',
    (write) => write.requests,
    {
      task,
      id: ['text', (row) => row.id],
      mode: ['text', (_, { mode }) => mode],
      state: ['text', (row) => row.state],
      since: ['timestamptz', (row) => row.since],
      peer: ['text', (row) => row.peer],
      queued_at: ['timestamptz', queuedAt],
      fact: ['text', (row) => JSON.stringify(row)],
    },
    { key: ['task', 'id'] },
  ),
  table(
    'plan_changes',
    (write) => write.planChanges,
    {
      task,
      place: ['int8', (row) => row.place],
      seq: ['int4', (row) => row.seq],
      at: ['timestamptz', (row) => row.at],
      by: ['text', (row) => row.by],
      decision: ['text', (row) => row.decision],
      steps: ['text', (row) => row.steps],
    },
    { key: ['task', 'place', 'seq'] },
  ),
  table(
    'alerts',
    (write) => write.alerts,
    {
      task,
      key: ['text', (row) => escapeId(row.key)],
      created_at: ['timestamptz', (_, { receivedAt }) => receivedAt],
      alert: ['text', (row) => JSON.stringify(row.alert)],
    },
    { key: ['task', 'key'], keep: ['created_at', 'alert'] },
  ),
];

export const DERIVED_TABLES: Table[] = TASK_SCOPED.filter(({ name }) =>
  ['facts', 'requests', 'plan_changes'].includes(name),
);

/** How many rows a table gets: none, one, or 2 for more. A lone row goes as plain values, which take less setting up than arrays. */
type Rows = 0 | 1 | 2;
type Part = { table: Table; rows: Rows; values: (Buffer | null)[] };

function partOf(table: Table, writes: TaskWrite[]): Part {
  const arrays = table.encode(writes);
  const rows = Math.min(arrays[0] ? lengthOf(arrays[0]) : 0, 2) as Rows;
  return { table, rows, values: rows === 1 ? arrays.map(firstOf) : arrays };
}

function composeStatement(tasks: Part, scoped: Part[]): string {
  let parameter = 2;
  const insert = ({ table: { name, types, onConflict }, rows }: Part, condition: string): string => {
    const columns = Object.keys(types).join(', ');
    const named = Object.entries(types).map(([column, type]) => {
      const value = `$${++parameter}::${type}`;
      return `${rows === 1 ? value : `unnest(${value}[])`} AS ${column}`;
    });
    return `INSERT INTO ${name} (project_id, ${columns}) SELECT $1, * FROM (SELECT ${named.join(', ')}) AS new WHERE ${condition} ${onConflict}`;
  };
  const won = insert(tasks, '$2::int4 IS NULL OR $2 = (SELECT settings_version FROM projects WHERE id = $1)');
  // `IS TRUE` keeps the test a hashed look-up, where the planner would guess at a join.
  const hasWon = tasks.rows === 1 ? 'EXISTS (SELECT FROM won)' : '(new.task IN (SELECT id FROM won)) IS TRUE';
  const rest = scoped
    .filter(({ rows }) => rows > 0)
    .map((part) => `, write_${part.table.name} AS (${insert(part, hasWon)})`);
  return `WITH won AS (${won} RETURNING id)${rest.join('')} SELECT id FROM won`;
}

/** By the rows that they write: a statement leaves out the tables with none, since each costs time to set up. */
const statements = new Map<string, string>();

/**
 * Returns the ids of the tasks that were written. The others had moved on, or were judged under settings that are no
 * longer those at `settingsVersion` (null: do not check), and nothing of theirs was written.
 */
export async function writeTasks(
  sql: Sql,
  projectId: number,
  settingsVersion: number | null,
  writes: TaskWrite[],
): Promise<Set<string>> {
  if (writes.length === 0) return new Set();
  const [tasks, scoped] = [partOf(TASKS, writes), TASK_SCOPED.map((table) => partOf(table, writes))];
  const name = `write-${tasks.rows}${scoped.map(({ rows }) => rows).join('')}`;
  const text = statements.get(name) ?? composeStatement(tasks, scoped);
  statements.set(name, text);
  const values = ([projectId, settingsVersion] as unknown[]).concat(tasks.values, ...scoped.map((part) => part.values));
  const { rows } = await sql.query<{ id: string }>({ name, text, values });
  return new Set(rows.map(({ id }) => id));
}
