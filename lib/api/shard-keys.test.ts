// Runs prisma/citus.sql on plain Postgres, where stand-ins for Citus's functions only note what they are asked.
import { AsyncLocalStorage } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { spanRequests } from '../../bench/spans.ts';
import { inTransaction } from '../store/sql.ts';
import { note, setUpScratchApi, TestTask, taskEvent } from './testing/scratch-api.ts';

const { admin, another, database } = setUpScratchApi({ bulkThread: false });

const SCRIPT = readFileSync('prisma/citus.sql', 'utf8');
const STAND_INS = `
  CREATE SCHEMA noted;
  CREATE TABLE noted.shards (name text, key text);
  CREATE FUNCTION create_reference_table(regclass) RETURNS void LANGUAGE sql AS '';
  CREATE FUNCTION create_distributed_table(regclass, text, colocate_with text) RETURNS void LANGUAGE sql
    AS 'INSERT INTO noted.shards VALUES ($1, $2)'`;

const rows = async (text) => (await database().pool.query(text)).rows;
const capturing = new AsyncLocalStorage();
/** Each distributed table's shard key. */
let keys;

/** Notes the statements of whoever is inside `capturing`, and so none of the background jobs'. */
function tap(sql) {
  const { query } = sql;
  sql.query = (statement, ...rest) => {
    capturing.getStore()?.push({ text: statement.text ?? statement, values: statement.values ?? rest[0] });
    return capturing.exit(() => query.call(sql, statement, ...rest));
  };
}

beforeAll(async () => {
  await rows(STAND_INS);
  await rows(SCRIPT);
  keys = new Map((await rows('SELECT * FROM noted.shards')).map(({ name, key }) => [name, key]));
  for (const pool of new Set([database().pool, database().decisions])) {
    tap(pool);
    const connect = pool.connect.bind(pool);
    pool.connect = (done) =>
      done
        ? connect(done)
        : connect().then((client) => {
            const { query, release } = client;
            const transaction = { query: query.bind(client), release };
            tap(transaction);
            return capturing.getStore() ? transaction : client;
          });
  }
});

function* nodesOf(plan) {
  yield plan;
  for (const child of plan.Plans ?? []) yield* nodesOf(child);
}

/** The distributed tables that `work` reads or writes, and those of them that it reads with no condition on their shard key. */
async function tablesOf(work) {
  const [statements, used, unkeyed] = [[], new Set(), new Set()];
  await capturing.run(statements, work);
  for (const { text, values } of statements.filter(({ text }) => !/^(BEGIN|COMMIT)/.test(text))) {
    const explained = await inTransaction(database().pool, (sql) => sql.query(`EXPLAIN (FORMAT JSON) ${text}`, values));
    for (const node of nodesOf(explained.rows[0]['QUERY PLAN'][0].Plan)) {
      const table = node['Relation Name'];
      if (!keys.has(table)) continue;
      used.add(table);
      const conditions = [node['Index Cond'], node['Recheck Cond'], node.Filter].join();
      const isKeyed = new RegExp(`(?<![.\\w])${keys.get(table)}\\b`).test(conditions);
      if (node['Node Type'] !== 'ModifyTable' && !isKeyed) unkeyed.add(table);
    }
  }
  return { used: [...used], unkeyed: [...unkeyed] };
}

const keyed = (...tables) => ({ used: expect.arrayContaining(tables), unkeyed: [] });

test('a table that the script does not place is refused', async () => {
  const running = inTransaction(database().pool, (sql) => sql.query(`CREATE TABLE stray (); ${SCRIPT}`));
  await expect(running).rejects.toThrow('where the table stray belongs');
});

test('every unique key of a distributed table holds its shard key, and no foreign key touches one', async () => {
  const unique = await rows(`
    SELECT indrelid::regclass::text AS name, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (indkey)) AS columns
    FROM pg_index WHERE indisunique`);
  for (const [table, key] of keys) {
    const own = unique.filter(({ name }) => name === table);
    expect(own, table).not.toEqual([]);
    for (const { columns } of own) expect(columns, table).toEqual(expect.arrayContaining(['project_id', key]));
  }
  const linked = await rows(
    `SELECT unnest(ARRAY[conrelid, confrelid])::regclass::text AS name FROM pg_constraint WHERE contype = 'f'`,
  );
  expect(linked.filter(({ name }) => keys.has(name))).toEqual([]);
});

test('a decision carries the shard key, whether its task is held in memory or not', async () => {
  const task = await admin.openTask('guarded');
  expect(await tablesOf(() => task.exhaust())).toEqual(keyed('tasks', 'events', 'facts', 'requests'));
  const elsewhere = new TestTask(await another(), 'guarded');
  const say = () => elsewhere.say({ id: 'm' });
  expect(await tablesOf(say)).toEqual(keyed('tasks', 'events', 'facts'));
  expect(await tablesOf(say), 'a retry').toEqual(keyed('events'));
});

test('so do a batch, the replay after a late event, and spans', async () => {
  const send = (...events) => admin.ok('POST', 'events', events);
  const at = (second) => ({ at: `2027-01-02T09:00:0${second}Z` });
  const batches = async () => {
    await send(taskEvent('a'), note('a', 'm2', at(2)), taskEvent('b'));
    await send(note('a', 'm1', at(1)), note('a', 'm2', at(2)));
    await admin.ok('GET', 'tasks/a/events');
  };
  expect(await tablesOf(batches)).toEqual(keyed('tasks', 'events'));
  const [spans] = spanRequests(20, 20, 'dense');
  const sending = () => admin.call('POST', '/v1/traces', spans, { 'content-type': 'application/x-protobuf' });
  expect(await tablesOf(sending)).toEqual(keyed('traces', 'span_chunks', 'tasks', 'events'));
});

test("so do a task's reads, but for finding its traces", async () => {
  for (const path of ['events', 'events/m', 'plan', 'plan-changes'])
    expect(await tablesOf(() => admin.ok('GET', `tasks/guarded/${path}`)), path).toEqual(keyed('tasks'));
  expect(await tablesOf(() => admin.ok('GET', 'tasks/guarded'))).toMatchObject({ unkeyed: ['traces'] });
});
