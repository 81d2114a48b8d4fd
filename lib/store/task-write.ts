// What a write to a task holds, and the column of the log or of a derived table that each part of it fills.
import type { RequestFact } from '../guard/facts.ts';
import { queuedAt } from '../guard/request/queueing.ts';
import type { FactKey } from '../guard/state.ts';
import type { KeyedAlert } from '../protocol/alerts.ts';
import { binaryArray, type ColumnType, type ColumnValues, plainValue } from './binary-array.ts';
import { storedKey } from './facts.ts';
import type { LoggedEvent } from './log.ts';
import { withSaltedHash } from './salt.ts';
import { escapeId } from './sql.ts';
import type { TaskRow } from './tasks.ts';

export type LaterDecisionRow = { eventId: string; seq: number; decidedAt: number; decision: string };
/** A `plan` event, by its `seq`, with the plan that it left if it was applied. */
export type PlanChangeRow = { place: bigint; seq: number; at: number; by: string; steps: string | null };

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

/** `values` has a parameter for each column, unless the shape is `none`. */
export type Encoded = { shape: 'none' | 'plain' | 'arrays'; values: unknown[] };

export type Table = {
  name: string;
  types: Record<string, ColumnType>;
  onConflict: string;
  /** Each column as an array, unless `loneAsPlain` is set and there is one row: plain values take less setting up. */
  encode: (writes: TaskWrite[], loneAsPlain?: boolean) => Encoded;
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
  const readers = Object.values(columns);
  return {
    name,
    types: Object.fromEntries(Object.entries(columns).map(([column, [type]]) => [column, type])),
    onConflict: upsert ? `ON CONFLICT (project_id, ${upsert.key.join(', ')}) DO ${action}` : '',
    encode(writes, loneAsPlain) {
      const rows: Row[] = [];
      const tasks: TaskRow[] = [];
      for (const write of writes) {
        for (const row of rowsOf(write)) {
          rows.push(row);
          tasks.push(write.task);
        }
      }
      if (rows.length === 0) return { shape: 'none', values: [] };
      if (rows.length === 1 && loneAsPlain)
        return {
          shape: 'plain',
          values: readers.map(([type, read]) => plainValue(type, read(rows[0] as Row, tasks[0] as TaskRow))),
        };
      const arrays = readers.map(([type, read]) =>
        binaryArray(
          type,
          rows.map((row, index) => read(row, tasks[index] as TaskRow)),
        ),
      );
      return { shape: 'arrays', values: arrays };
    },
  };
}

const task: Column<unknown> = ['text', (_, { id }) => id];

export const TASKS: Table = table(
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

export const TASK_SCOPED: Table[] = [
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
