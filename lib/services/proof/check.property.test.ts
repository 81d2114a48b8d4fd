import { rm } from 'node:fs/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { asInsider } from '../../api/testing/insider.ts';
import { eraseEvent, fillLog, PROJECT, withdrawEvent } from '../../api/testing/proofs.ts';
import { note, setUpScratchApi } from '../../api/testing/scratch-api.ts';
import { readTables } from '../../store/backup/catalogue.ts';
import { scratchFolder } from '../../store/database/scratch.ts';
import { Vault } from '../../store/proof/vault.ts';
import { readTasks } from '../../store/tasks.ts';
import { erase } from '../erasure/erase.ts';
import { catchUpLog } from '../follow.ts';
import { indexer } from '../index/indexer.ts';
import { Services } from '../services.ts';
import { SERVER } from '../settings.ts';
import { checkProject } from './check.ts';
import { rebuildProject } from './rebuild.ts';
import { runToEnd } from './run-to-end.ts';
import { seal } from './seal.ts';
import { readIntegrity } from './status.ts';

const LOG = ['events', 'later_decisions', 'withdrawn_events', 'settings'];
const DERIVED = ['facts', 'requests', 'plan_changes'];
const OTHERS = [
  'tasks',
  'segments',
  'project_logs',
  'followers',
  'tiles',
  'trees',
  'checkpoints',
  'erased_entries',
  'projects',
  'index_rows',
  'index_classes',
  'index_rollups',
];

const CALLER = { project: { id: PROJECT }, role: 'admin', id: SERVER.id, actor: SERVER };
const LATE = note('observed', 'm0', { at: '2027-01-02T09:00:00Z' });

const { admin, database } = setUpScratchApi();
let folder;
let tables;

/** A server that has just started, and so remembers only what is in its data folder. */
const server = (options = {}) =>
  new Services(database(), () => {}, new Vault({ dataDir: folder.dataDir, readOnly: true, ...options }));
const breach = async () => (await runToEnd(checkProject(server(), PROJECT))).breach;
const tamper = (statements) => asInsider(database(), (sql) => sql.query(statements));
const forEachTable = (statement) => tamper([...LOG, ...DERIVED, ...OTHERS].map(statement).join(';'));
const undo = () => forEachTable((table) => `DELETE FROM ${table}; INSERT INTO ${table} SELECT * FROM saved_${table}`);

beforeAll(async () => {
  await fillLog(admin, database());
  await admin.api().close();
  folder = await scratchFolder();
  // The first makes this server's key known, which is itself an entry.
  for (let times = 0; times < 2; times++) await seal(server({ readOnly: false }), PROJECT);
  await catchUpLog(server(), PROJECT, indexer);
  tables = Object.fromEntries((await readTables(database().pool)).map(({ name, columns }) => [name, columns]));
  await forEachTable((table) => `CREATE TABLE saved_${table} AS SELECT * FROM ${table}`);
});
beforeEach(undo);
afterAll(() => folder.remove());

const CHANGES = {
  text: (column) => `coalesce(${column}, '') || ' '`,
  bytea: (column) => `${column} || '\\x20'::bytea`,
  boolean: (column) => `NOT ${column}`,
  integer: (column) => `${column} + 100`,
  bigint: (column) => `${column} + 1`,
  'timestamp(3) with time zone': (column) => `coalesce(${column}, now()) + interval '1 ms'`,
};
const rowOf = (table, pick) => `ctid = (SELECT ctid FROM ${table} ORDER BY md5(${table}::text || '${pick}') LIMIT 1)`;
const edit = (table, { quoted, type }, pick) =>
  `UPDATE ${table} SET ${quoted} = ${CHANGES[type](quoted)} WHERE ${rowOf(table, pick)}`;

const REHASH = 'UPDATE events SET hash = sha256(salt || body); UPDATE withdrawn_events SET hash = sha256(salt || body)';
const REGROW = "DELETE FROM tiles; DELETE FROM followers WHERE name = 'Merkle tree'";
const RESEQUENCE = `DELETE FROM segments; DELETE FROM project_logs;
  UPDATE tasks SET sequenced_head = 0, sequenced_events = 0, unsequenced = true`;
/** Each goes further than the last, until all that the database holds agrees with the change. */
const COVER_UPS = [[], [REHASH], [REHASH, REGROW], [REHASH, REGROW, 'DELETE FROM checkpoints']];

test('the untouched record passes', async () => {
  expect(await runToEnd(checkProject(server(), PROJECT))).toMatchObject({ breach: null, tasks: 3 });
});

test.each(LOG)('a change to any column of %s is caught', async (table) => {
  for (const column of tables[table]) {
    await undo();
    await tamper(edit(table, column, 0));
    expect(await breach(), column.name).toMatch(/^Bad entry \d+/);
  }
});

test('editing, deleting and reordering are caught, however they are covered up', async () => {
  const changes = fc.record({ table: fc.constantFrom(...LOG), pick: fc.nat() }).chain(({ table, pick }) => {
    const columns = tables[table].filter(({ name }) => name !== 'hash');
    const seq = 1 + (pick % 8);
    return fc.constantFrom(
      edit(table, columns[pick % columns.length], pick),
      `DELETE FROM ${table} WHERE ${rowOf(table, pick)}`,
      `UPDATE events SET seq = -seq WHERE task = 'guarded' AND seq IN (${seq}, ${seq + 1});
       UPDATE events SET seq = ${2 * seq + 1} + seq WHERE seq < 0`,
      RESEQUENCE,
    );
  });
  await fc.assert(
    fc.asyncProperty(changes, fc.constantFrom(...COVER_UPS), async (change, coverUp) => {
      await undo();
      await tamper([change, ...coverUp].join(';'));
      expect(await breach()).toMatch(/Bad entry|rewritten/);
    }),
    { seed: 6, numRuns: 50 },
  );
});

test('a log cut short, with every trace removed, is caught, and is never signed', async () => {
  await tamper(`DELETE FROM settings WHERE version = (SELECT max(version) FROM settings);
    UPDATE projects SET settings_version = settings_version - 1; UPDATE project_logs SET size = size - 1, settings_version = settings_version - 1;
    DELETE FROM segments WHERE start = (SELECT max(start) FROM segments); ${REGROW}; DELETE FROM checkpoints`);
  expect(await breach()).toContain('cut short');
  await expect(seal(server({ readOnly: false }), PROJECT)).rejects.toThrow('cut short');
  expect(await readIntegrity(server(), PROJECT)).toMatchObject({
    checkpoints: [],
    refusal: expect.stringContaining(folder.dataDir),
  });
});

const COPY = 'project_id, 50, place, received_at, settings_version, via_agent_key';
test.each([
  ['a whole log under a new name', `DELETE FROM trees; ${REGROW}; DELETE FROM checkpoints`, 'was replaced'],
  [
    'a changed checkpoint',
    "UPDATE checkpoints SET note = regexp_replace(note, '\\n\\d+\\n', E'\\n1\\n')",
    'signature does not hold',
  ],
  ['a lost tile', 'DELETE FROM tiles', 'no longer in the database'],
  ['content erased by SQL', "UPDATE events SET salt = NULL, body = NULL WHERE id = 'm1'", 'no erasure on the record'],
  [
    'an erasure that the log does not hold',
    `INSERT INTO erased_entries (project_id, seq, erased_by, task, decision_hash)
     SELECT project_id, seq, 1, task, sha256(salt || convert_to(decision, 'UTF8')) FROM events WHERE id = 'big';
     UPDATE events SET salt = NULL, body = NULL WHERE id = 'big'`,
    'is not one',
  ],
  [
    'text hidden in the salt',
    "UPDATE events SET salt = salt || substring(body for 1), body = substring(body from 2), decision = NULL WHERE id = 'm1'",
    'salt was changed',
  ],
  [
    'a planted event',
    `INSERT INTO events SELECT ${COPY}, task, 'new', type, sent_by, hash, salt, decision, body FROM events WHERE id = 'm1'`,
    'planted',
  ],
  [
    'a planted task',
    `INSERT INTO events SELECT ${COPY}, 'zz', id, type, sent_by, hash, salt, decision, body FROM events WHERE id = 'm1'`,
    'not in the table of tasks',
  ],
  ['a planted decision', "INSERT INTO later_decisions VALUES (1, 50, now(), 'odd', 'big', '{}')", 'planted'],
  ['a planted setting', "INSERT INTO settings VALUES (1, 0, 'agent', 'worker', '{}', '{}')", 'planted'],
  [
    'an event that is kept from the sequencer',
    `INSERT INTO later_decisions VALUES (1, 4, now(), 'odd', 'big', '{}'); UPDATE tasks SET head = 4, sequenced_head = 4 WHERE id = 'odd'`,
    'kept out of the tree',
  ],
  [
    'an event given a position that is taken',
    `INSERT INTO later_decisions SELECT 1, 4, now(), task, id, decision FROM events WHERE id = 'big';
     UPDATE tasks SET head = 4, sequenced_head = 4 WHERE id = 'odd'; INSERT INTO segments VALUES (-1, 1, 4, 1, 'odd')`,
    'segments was planted',
  ],
])('%s is caught', async (_, statements, cause) => {
  await tamper(statements);
  expect(await breach()).toContain(cause);
});

test('an erasure on the record passes, even before the tree has the event, until what it left is changed', async () => {
  await erase(server(), CALLER, { task: 'observed', event: 'm1', reason: 'Asked for.' });
  await tamper(REGROW);
  await rebuildProject(server(), PROJECT);
  const result = await runToEnd(checkProject(server(), PROJECT));
  expect(result).toMatchObject({ breach: null, tasks: 3 });
  expect(result.erased).toBeGreaterThan(0);
  await tamper("UPDATE events SET body = body || '\\x20'::bytea WHERE id = 'm1'");
  expect(await breach()).toContain('what its erasure left was changed');
});

test('an erasure that leaves no baseline does not excuse its task', async () => {
  await eraseEvent(database(), 'odd', 'big');
  expect(await breach()).toContain('nothing is left of one of its events');
});

test.each([
  ['a late event', (services) => services.bulk.run('observeBatch', CALLER, Buffer.from(JSON.stringify(LATE)))],
  ['a withdrawal', () => withdrawEvent(database(), 'observed', 'm1')],
])('the backlog of %s is judged, and its task compared', async (_, leaveBacklog) => {
  const backlog = async () => (await readTasks(database().pool, PROJECT, ['observed'])).get('observed').backlog;
  await leaveBacklog(server());
  expect(await backlog()).toBe(1);
  expect(await runToEnd(checkProject(server(), PROJECT))).toMatchObject({ breach: null, tasks: 3 });
  expect(await backlog()).toBe(0);
});

test('a task that is written at every step of the check hides nothing', async () => {
  await tamper("UPDATE requests SET state = 'granted'");
  const check = checkProject(server(), PROJECT);
  let step = await check.next();
  for (; !step.done; step = await check.next()) await tamper('UPDATE tasks SET version = version + 1');
  expect(step.value.breach).toContain('of requests has another state');
});

test.each([
  ...DERIVED.map((table) => `DELETE FROM ${table} WHERE ${rowOf(table, 0)}`),
  `UPDATE facts SET value = replace(value, '"peer"', '"principal"')`,
  "INSERT INTO facts VALUES (1, 'guarded', 'approval', '{}')",
  "INSERT INTO facts VALUES (1, 'none', 'approval', '{}')",
  "UPDATE requests SET state = 'granted'",
  "UPDATE plan_changes SET steps = '[]'",
  'UPDATE tasks SET flagged = 0',
  'UPDATE tasks SET events = 1',
  'UPDATE tasks SET backlog = -1',
  "UPDATE tasks SET backlog = 1 WHERE id = 'odd'",
  "UPDATE tasks SET backlog = 1 WHERE id = 'guarded'",
  `UPDATE tasks SET members = '["intruder"]'`,
  "UPDATE tasks SET mode = 'observed'",
  "UPDATE tasks SET mode = 'guarded'",
  'DELETE FROM tasks; DELETE FROM facts; DELETE FROM requests; DELETE FROM plan_changes',
])('"%s" is caught, and a rebuild mends it without adding to the log', async (statement) => {
  const { size } = (await seal(server(), PROJECT)).checkpoint;
  await tamper(statement);
  expect(await breach()).toMatch(/^Task "/);
  expect(await rebuildProject(server(), PROJECT)).toMatchObject({ found: 0, failures: [] });
  expect(await runToEnd(checkProject(server(), PROJECT))).toMatchObject({ breach: null, tasks: 3, entries: size });
  expect(await admin.ok('GET', 'stats')).toMatchObject({ tasks: 3 });
});

test.each([
  `DELETE FROM index_rows WHERE ${rowOf('index_rows', 0)}`,
  `UPDATE index_classes SET agent = 'someone' WHERE ${rowOf('index_classes', 0)}`,
  'INSERT INTO index_rows SELECT 0, class_id, at, project_id FROM index_rows LIMIT 1',
])('"%s" is caught, and a rebuild mends the index', async (statement) => {
  await tamper(statement);
  expect(await breach()).toMatch(/^The index/);
  await rebuildProject(server(), PROJECT);
  expect(await breach()).toBeNull();
});

test('a server that has lost its key signs with a new one, on the record', async () => {
  const { key } = await readIntegrity(server({ readOnly: false }), PROJECT);
  await rm(server().vault.keyFile);
  const { signer } = await seal(server({ readOnly: false }), PROJECT);
  const { rows } = await database().pool.query('SELECT kind, name, value FROM settings ORDER BY version DESC LIMIT 1');
  expect(rows).toEqual([{ kind: 'signing_key', name: signer.key.text, value: JSON.stringify({ earlierKey: key }) }]);
  expect(signer.key.text).not.toBe(key);
});
